// A process's random numbers. They come from a generator with a fixed seed, so that a process repeats itself. Where a
// draw may decide something, the process pauses, and the step that lets it go on says how the draw falls.
import { hashOf } from '../../../devices/hash.ts';
import { SeededRandom } from '../../../kernel/seeded-random.ts';
import type { Loop } from './loop.ts';
import type { Port } from './port.ts';
import type { Draw, Drawn, Launch } from './turn.ts';

/** The widest range of `randomInt` that is searched whole. */
const SMALL_RANGE = 16;
/** Many draws at one line in one moment make a token, so only the first are searched: as many as make this many ways. */
const MAX_WAYS = 64;
/** What a draw that may be low or high counts for among those ways. */
const WAYS_OF_A_FRACTION = 4;
/** A low draw lies between these, and so still has the digits that a name made of it needs. */
const LOW = { least: 2e-6, most: 1e-5 };

export class Chance {
  readonly #loop: Loop;
  readonly #port: Port;
  readonly #launch: Launch;
  #generator: SeededRandom;
  #hasPaused = false;
  /** Whether a simulated run has given it a seed. */
  #isSettled = false;
  #isMakingToken = false;
  #ways: { moment: number; byLine: Map<number, number> } = { moment: 0, byLine: new Map() };

  constructor(loop: Loop, port: Port, launch: Launch) {
    this.#loop = loop;
    this.#port = port;
    this.#launch = launch;
    this.#generator = new SeededRandom(hashOf(launch.id), launch.life);
  }

  /** From 0 up to 1, for a part of a token. Search leaves it as it is, but a simulated run has to give its seed first. */
  token(): number {
    if (this.#launch.pauses && !this.#hasPaused) this.#pause({ call: 'draw' });
    return this.#generator.int(0, 2 ** 52 - 1) / 2 ** 52;
  }

  /** Runs a call of `Math.random` whose digits are written out. */
  asToken(draw: () => unknown): unknown {
    this.#isMakingToken = true;
    try {
      return draw();
    } finally {
      this.#isMakingToken = false;
    }
  }

  /** `Math.random`. */
  fraction(): number {
    if (this.#isSettled || this.#isMakingToken || !this.#searches(WAYS_OF_A_FRACTION)) return this.token();
    const { value } = this.#pause({ call: 'draw', extremes: true });
    if (value === undefined) return this.token();
    const low = LOW.least + this.token() * (LOW.most - LOW.least);
    return value === 'low' ? low : 1 - low;
  }

  /** A whole number from 0 up to `range`. */
  below(range: number): number {
    if (range > SMALL_RANGE) return Math.floor(this.fraction() * range);
    if (range === 1 || !this.#searches(range)) return Math.floor(this.token() * range);
    return this.#port.pause({ call: 'draw', range }).value as number;
  }

  #searches(ways: number): boolean {
    const { moment } = this.#port;
    const line = this.#loop.ownLine;
    if (this.#ways.moment !== moment) this.#ways = { moment, byLine: new Map() };
    const all = (this.#ways.byLine.get(line) ?? 1) * ways;
    this.#ways.byLine.set(line, all);
    return this.#launch.pauses && all <= MAX_WAYS;
  }

  #pause(ask: Draw): Drawn {
    this.#hasPaused = true;
    const drawn = this.#port.pause(ask).value as Drawn;
    if (drawn.seed !== undefined) {
      this.#generator = new SeededRandom(drawn.seed, this.#launch.life);
      this.#isSettled = true;
    }
    return drawn;
  }
}
