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

/** Whether a name is that of a file of the judging actor. */
export type IsOwn = (name: string) => boolean;

export const NONE_OWN: IsOwn = () => false;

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

/** The files that compete with each other: those of other actors. */
export function rivals(survey: readonly Seen[], isOwn: IsOwn): Decoded[] {
  return survey.filter(isDecoded).filter(({ name, reading }) => !isOwn(name) && isUsable(reading));
}

export function ownFiles(survey: readonly Seen[], isOwn: IsOwn): Decoded[] {
  return survey.filter(isDecoded).filter(({ name }) => isOwn(name));
}

export interface Selector {
  readonly key: SelectionKey;
  /** A boot reads its own file before any listing, and surveys only if there is none. */
  readonly ownFirst: boolean;
  /** The file that a boot takes from a survey. */
  pick(survey: readonly Seen[], isOwn: IsOwn): Decoded | undefined;
}

const byHlc: SelectionKey = (cutoff) => [greatestHlc(cutoff)];
const byCoverage: SelectionKey = (cutoff) => [Object.keys(cutoff).length, greatestHlc(cutoff)];

export const SELECTORS = {
  rfc: {
    key: byHlc,
    ownFirst: true,
    pick: (survey, isOwn) => ranked(rivals(survey, isOwn), byHlc)[0],
  },
  coverage: {
    key: byCoverage,
    ownFirst: false,
    pick: (survey, isOwn) => ranked([...rivals(survey, isOwn), ...ownFiles(survey, isOwn)], byCoverage)[0],
  },
} satisfies Record<string, Selector>;

/** The RFC's choice, for a boot that cannot know the name of its own file without a listing. */
export const RFC_BY_LISTING: Selector = {
  key: byHlc,
  ownFirst: false,
  pick: (survey, isOwn) => ranked(ownFiles(survey, isOwn), byHlc)[0] ?? SELECTORS.rfc.pick(survey, isOwn),
};
