import { uniformFloat32 } from 'pure-rand/distribution/uniformFloat32';
import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plusFromState } from 'pure-rand/generator/xoroshiro128plus';
import type { RandomGenerator } from 'pure-rand/types/RandomGenerator';
import type { Random } from '../model/workload.ts';

const GOLDEN_RATIO = 0x9e3779b9 | 0;
const WARM_UP_DRAWS = 16;

/** The randomness of one run. */
export class SeededRandom implements Random {
  private readonly generator: RandomGenerator;

  constructor(seed: number, run: number) {
    const words = [seed, Math.floor(seed / 2 ** 32), run, 1].map((word) => Math.imul(word, GOLDEN_RATIO));
    this.generator = xoroshiro128plusFromState(words);
    // Neighbouring runs start from similar states, which the first draws would show.
    for (let draw = 0; draw < WARM_UP_DRAWS; draw++) this.generator.next();
  }

  /** From 0 up to, but not including, 1. */
  fraction(): number {
    return uniformFloat32(this.generator);
  }

  int(min: number, max: number): number {
    if (!Number.isSafeInteger(min) || !Number.isSafeInteger(max) || min > max) {
      throw new RangeError(`random.int needs two integers, the lower first, and got ${min} and ${max}.`);
    }
    return uniformInt(this.generator, min, max);
  }

  chance(probability: number): boolean {
    return this.fraction() < probability;
  }

  pick<TItem>(items: readonly TItem[]): TItem {
    if (items.length === 0) throw new RangeError('random.pick got an empty list.');
    return items[this.int(0, items.length - 1)];
  }

  /** An index, as likely as its weight; -1 if all weights are 0. */
  weighted(weights: readonly number[]): number {
    let total = 0;
    for (const weight of weights) total += weight;
    let left = this.fraction() * total;
    let chosen = -1;
    for (let index = 0; index < weights.length && left >= 0; index++) {
      if (weights[index] > 0) chosen = index;
      left -= weights[index];
    }
    return chosen;
  }

  /** Tries the items in random order until one passes. The first nearly always does, so the copy waits till then. */
  some<TItem>(items: readonly TItem[], passes: (item: TItem) => boolean): boolean {
    if (items.length <= 1) return items.length === 1 && passes(items[0]);
    let index = this.int(0, items.length - 1);
    if (passes(items[index])) return true;
    const untried = [...items];
    for (let last = untried.length - 1; last > 0; last--) {
      untried[index] = untried[last];
      index = this.int(0, last - 1);
      if (passes(untried[index])) return true;
    }
    return false;
  }
}
