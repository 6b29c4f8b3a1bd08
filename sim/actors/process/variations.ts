// A very low or high draw, and the millisecond that passes by itself, each give a process another history, and so
// multiply the states of the whole system. Yet most code draws and reads the clock only to name or to time something.
// So a search first skips those steps, and each process is run alone along its histories as they would have been with
// them. If it does just the same every time, no other actor can tell, and the search has missed nothing.
import { sameJson } from '../../kernel/json.ts';
import { isWeftError } from '../../model/errors.ts';
import { deedsOf, type Histories, type History, pathTo } from './histories.ts';
import { isImmediate } from './pending.ts';
import { mayOvertake, RACE } from './races.ts';
import type { Code } from './runtime/bundle.ts';
import type { Drawn, Input, Turn } from './runtime/turn.ts';
import { Instance } from './sandbox/instance.ts';

/** While the search goes on, one finished history in this many is tried, so that it need not end before it starts again. */
const SAMPLE_EVERY = 64;

/** Places are indexes into a path of histories, where 0 is the launch. */
interface Variation {
  readonly pick?: { readonly at: number; readonly value: Drawn['value'] };
  readonly tick?: { readonly at: number };
}

function picksAlong(path: readonly History[]): Variation[] {
  return path.flatMap(({ last }, at) => {
    const ask = last?.before.turn.asked.find(({ id }) => id === last.input.id)?.ask;
    return ask?.call === 'draw' && ask.extremes
      ? (['low', 'high'] as const).map((value) => ({ pick: { at, value } }))
      : [];
  });
}

/** The time of the launch shows in `performance.now`. */
const ticksAlong = (path: readonly History[]): Variation[] =>
  path.at(-1)?.hasReadTime ? path.flatMap(({ turn }, at) => (at === 0 || turn.readsClock ? { tick: { at } } : [])) : [];

/** Through a file's times and through timers, a tick reaches a process by way of other actors. */
const sharesTime = ({ readsFileTime, started }: Turn): boolean => readsFileTime === true || !started.every(isImmediate);

const isAlike = (one: Turn, other: Turn): boolean =>
  sameJson([deedsOf(one), one.logged], [deedsOf(other), other.logged]);

export class Variations {
  readonly #code: Code;
  readonly #histories: Histories;
  readonly #skips: readonly string[];
  /** The histories that no other goes on from, and that have not been tried. */
  readonly #untried: Set<History> = new Set();
  #seen = 0;
  #finished = 0;

  constructor(code: Code, histories: Histories, skips: readonly string[]) {
    this.#code = code;
    this.#histories = histories;
    this.#skips = skips;
  }

  /** Those of the skipped steps that would have changed something. See `Behaviour.missed`. */
  missed(isComplete: boolean, keepTime: () => void): readonly string[] {
    const due = new Set<History>();
    for (; this.#seen < this.#histories.size; this.#seen++) {
      const history = this.#histories.at(this.#seen);
      if (this.#skips.includes('tick') && sharesTime(history.turn)) return ['tick'];
      if (this.#skips.includes(RACE) && history.launch.results && mayOvertake(history)) return [RACE];
      if (history.last) this.#untried.delete(history.last.before);
      this.#untried.add(history);
      if (history.turn.returned !== undefined && this.#finished++ % SAMPLE_EVERY === 0) due.add(history);
    }
    for (const history of isComplete ? this.#untried : due) {
      const path = pathTo(history);
      for (const variation of this.#variationsOf(path)) {
        keepTime();
        if (!this.#doesTheSame(path, variation)) return Object.keys(variation);
      }
      this.#untried.delete(history);
    }
    return [];
  }

  #variationsOf(path: readonly History[]): Variation[] {
    const picks = this.#skips.includes('pick') ? picksAlong(path) : [];
    const ticks = this.#skips.includes('tick') ? ticksAlong(path) : [];
    return [...picks, ...ticks, ...picks.flatMap((pick) => ticks.map((tick) => ({ ...pick, ...tick })))];
  }

  #doesTheSame(path: readonly History[], { pick, tick }: Variation): boolean {
    const [{ launch }] = path;
    const later = (at: number): number => Number(tick !== undefined && at >= tick.at);
    function inputAt(at: number): Input | undefined {
      const input = path[at]?.last?.input;
      const drawn = at === pick?.at && { answer: { value: { value: pick.value } } };
      return input && { ...input, ...drawn, now: input.now + later(at) };
    }
    let alike = 0;
    try {
      new Instance(this.#code, { ...launch, now: launch.now + later(0) }).run((turn) =>
        isAlike(turn, path[alike].turn) ? inputAt(++alike) : undefined,
      );
    } catch (error) {
      // The search meets this refusal again, and then has the steps that lead to it.
      if (isWeftError(error)) return false;
      throw error;
    }
    return alike === path.length;
  }
}
