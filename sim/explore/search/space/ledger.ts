// Parts hold every run only if they spell its cases alike. A model that makes up ids whenever it is loaded does not, and
// then a case may be left by every part to some other. So each notes what it has taken, and what it has left.

/** Of more cases than this, those with the lowest hashes stand for the rest. They are the same ones in every part. */
const SAMPLE = 512;

/** Hashes of cases. */
export interface Dealt {
  readonly taken: readonly number[];
  readonly left: readonly number[];
}

const lowest = (hashes: Iterable<number>): number[] => [...new Set(hashes)].sort((a, b) => a - b).slice(0, SAMPLE);

export class Ledger {
  readonly taken: Set<number> = new Set();
  readonly left: Set<number> = new Set();

  get dealt(): Dealt {
    return { taken: lowest(this.taken), left: lowest(this.left) };
  }
}

/** Of all the parts of a search, each searched to its end: whether what one has left, another has taken. */
export function isBalanced(parts: readonly Dealt[]): boolean {
  const taken = new Set(parts.flatMap((part) => part.taken));
  return lowest([...taken, ...parts.flatMap(({ left }) => left)]).every((hash) => taken.has(hash));
}
