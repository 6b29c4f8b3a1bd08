import { compareNames } from './names.ts';
import type { Rules } from './rules.ts';
import { type Cutoff, decodes, isUsable, type Reading, type Snapshot } from './snapshot.ts';

export type Verdict = 'own' | 'selected' | 'superseded' | 'unusable' | 'inconclusive';

/** A candidate as one process saw it. */
export interface Seen {
  readonly name: string;
  readonly reading?: Reading;
}

export interface Decoded {
  readonly name: string;
  readonly reading: Snapshot;
}

/** The numbers by which a cutoff ranks, most significant first. */
export type SelectionKey = (cutoff: Cutoff) => readonly number[];

export function isDroppable(verdict: Verdict | undefined): boolean {
  return verdict === 'superseded' || verdict === 'unusable';
}

export function isDecoded(seen: Seen): seen is Decoded {
  return decodes(seen.reading);
}

/** A tie goes to the greater name. */
export function greatest(candidates: readonly Decoded[], key: SelectionKey): Decoded | undefined {
  const compare = (first: Decoded, second: Decoded): number => {
    const other = key(second.reading.cutoff);
    const gaps = key(first.reading.cutoff).map((part, index) => part - other[index]);
    return gaps.find((gap) => gap !== 0) ?? compareNames(first.name, second.name);
  };
  return candidates.toSorted(compare).at(-1);
}

/** The files that compete with each other, as seen by the actor whose file is `own`. */
export function rivals(survey: readonly Seen[], own: string | null): Decoded[] {
  return survey.filter(isDecoded).filter(({ name, reading }) => name !== own && isUsable(reading));
}

/** The one owner of the verdict: sweeps, boots, doctors and repairs all ask here. In the order of `survey`. */
export function verdictsOf(survey: readonly Seen[], own: string | null, rules: Rules): Verdict[] {
  const exempt = rules.exempt(own);
  const winners = rules.winners(rivals(survey, exempt), rules).map(({ name }) => name);
  return survey.map(({ name, reading }) => {
    if (!decodes(reading)) return reading && rules.provesDead.includes(reading.kind) ? 'unusable' : 'inconclusive';
    if (name === exempt) return 'own';
    return winners.includes(name) ? 'selected' : 'superseded';
  });
}
