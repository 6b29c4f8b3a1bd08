import { greatestHlc } from './snapshot.ts';
import { type Decoded, greatest, isDecoded, rivals, type Seen, type SelectionKey } from './verdicts.ts';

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
    pick: (survey, own) => greatest(rivals(survey, own), byHlc),
  },
  coverage: {
    key: byCoverage,
    ownFirst: false,
    pick: (survey, own) =>
      greatest([...rivals(survey, own), ...survey.filter(isDecoded).filter(({ name }) => name === own)], byCoverage),
  },
} satisfies Record<string, Selector>;
