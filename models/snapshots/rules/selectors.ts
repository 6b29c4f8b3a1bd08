import { compareNames } from './names.ts';
import { type Cutoff, decodes, greatestHlc, isUsable, type Reading, type Snapshot } from './snapshot.ts';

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
type SelectionKey = (cutoff: Cutoff) => readonly number[];

export function isDecoded(seen: Seen): seen is Decoded {
  return decodes(seen.reading);
}

/** Best first. A tie goes to the greater name. */
export function ranked(candidates: readonly Decoded[], key: SelectionKey): Decoded[] {
  const compare = (first: Decoded, second: Decoded): number => {
    const other = key(second.reading.cutoff);
    const gaps = key(first.reading.cutoff).map((part, index) => part - other[index]);
    return gaps.find((gap) => gap !== 0) ?? compareNames(first.name, second.name);
  };
  return candidates.toSorted(compare).reverse();
}

/** The files that compete with each other, as seen by the actor whose file is `own`. */
export function rivals(survey: readonly Seen[], own: string | null): Decoded[] {
  return survey.filter(isDecoded).filter(({ name, reading }) => name !== own && isUsable(reading));
}

export interface Selector {
  readonly key: SelectionKey;
  /** A boot reads its own file before any listing, and surveys only if there is none. */
  readonly ownFirst: boolean;
  /** The file that a boot takes from a survey. */
  pick(survey: readonly Seen[], own: string | null): Decoded | undefined;
}

const byHlc: SelectionKey = (cutoff) => [greatestHlc(cutoff)];
const byCoverage: SelectionKey = (cutoff) => [Object.keys(cutoff).length, greatestHlc(cutoff)];

export const SELECTORS = {
  rfc: {
    key: byHlc,
    ownFirst: true,
    pick: (survey, own) => ranked(rivals(survey, own), byHlc)[0],
  },
  coverage: {
    key: byCoverage,
    ownFirst: false,
    pick: (survey, own) =>
      ranked([...rivals(survey, own), ...survey.filter(isDecoded).filter(({ name }) => name === own)], byCoverage)[0],
  },
} satisfies Record<string, Selector>;
