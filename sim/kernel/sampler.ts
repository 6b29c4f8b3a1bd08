// The kernel calls a model's code once for each question, and remembers the answer. That is sound only if the code is a
// function of what it is given. So a sample of the calls is made again at once, and kept for the audit to make later.
import { isWeftError } from '../model/errors.ts';
import { impure } from './purity.ts';

/** Of each kind of call, so many of the first are sampled, and then one in every `EVERY`. */
const FIRST = 8;
const EVERY = 64;

/** A call that has been answered. */
export interface Sample {
  /** As the subject of a sentence. */
  readonly what: string;
  /** Makes the call again, and says whether the answer is the same. */
  agrees(): boolean;
}

/** A call that throws has not given the same answer. */
export function stillAgrees(sample: Sample): boolean {
  try {
    return sample.agrees();
  } catch (error) {
    if (isWeftError(error)) return false;
    throw error;
  }
}

export class Sampler {
  /** The first few of each kind, and ever fewer of the later ones. */
  readonly kept: Sample[] = [];
  private readonly counts: Map<string, number> = new Map();

  /** Counts a call of some kind and, if it is one of the sample, makes it again. True if it was. */
  offer(kind: string, sampleOf: () => Sample): boolean {
    const count = (this.counts.get(kind) ?? 0) + 1;
    this.counts.set(kind, count);
    if (count > FIRST && count % EVERY !== 0) return false;
    const sample = sampleOf();
    if (!stillAgrees(sample)) throw impure(`${sample.what} is impure: the same input gave two different results.`);
    const isPowerOfTwo = (count & (count - 1)) === 0;
    if (count <= FIRST || isPowerOfTwo) this.kept.push(sample);
    return true;
  }
}
