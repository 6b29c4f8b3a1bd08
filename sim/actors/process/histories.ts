import { stringify } from 'devalue';
import QuickLRU from 'quick-lru';
import { sameJson } from '../../kernel/json.ts';
import { Ints } from '../../kernel/tables.ts';
import { ModelError } from '../../model/errors.ts';
import type { Code } from './runtime/bundle.ts';
import type { Input, Launch, Turn } from './runtime/turn.ts';
import { Instance, type Played } from './sandbox/instance.ts';

// A finished history is run a second time at first, and now and then after, to catch code that does not repeat itself.
const FIRST_AUDITS = 2;
const AUDIT_EVERY = 64;
// Likewise with what a turn does when it is taken again on the way to another.
const FIRST_COMPARISONS = 8;
const COMPARE_EVERY = 16;

/** The inputs that a process has had since its launch. As its code is deterministic, they are its whole state. */
export interface History {
  readonly number: number;
  readonly launch: Launch;
  readonly last?: { readonly before: History; readonly input: Input };
  /** What the process did on its last input. */
  readonly turn: Turn;
  /** How many inputs it has had, and how many of them are timers that do not repeat. */
  readonly inputs: number;
  readonly firings: number;
  /** Whether it has ever read the clock or a file's times. */
  readonly hasReadTime: boolean;
}

/** A turn, with the instance that has taken it. That may have gone on past pauses, as `ahead` says. */
interface Ran {
  readonly turn: Turn;
  readonly ahead: readonly Played[];
  readonly instance: Instance;
}

/** Every history that one process has been seen to have, and live instances at the ends of the latest few. */
export class Histories {
  readonly #code: Code;
  readonly #all: History[] = [];
  readonly #known: Map<string, History> = new Map();
  readonly #live: QuickLRU<History, Ran> | undefined;
  /** By history, how often its last turn has been taken again. */
  readonly #repeats: Ints = new Ints();
  #finished = 0;

  constructor(code: Code, liveInstances: number) {
    this.#code = code;
    // It holds up to twice its size.
    this.#live = liveInstances > 0 ? new QuickLRU({ maxSize: Math.ceil(liveInstances / 2) }) : undefined;
  }

  get size(): number {
    return this.#all.length;
  }

  at(number: number): History {
    return this.#all[number];
  }

  launched(launch: Launch): History {
    const key = stringify({ ...launch, params: undefined });
    return this.#known.get(key) ?? this.#add(key, launch, this.#replay(launch, []));
  }

  /** `isFiring` says that the input counts among `firings`. */
  after(before: History, input: Input, isFiring: boolean): History {
    // The time is part of a history only where the process looked at it.
    const key = `${before.number} ${input.id} ${JSON.stringify(input.answer)}`;
    const timedKey = `${key} at ${input.now}`;
    const known = this.#known.get(key) ?? this.#known.get(timedKey);
    if (known) return known;
    const { launch } = before;
    const ran = this.#goOn(before, input) ?? this.#replay(launch, pathTo(before), input);
    return this.#add(ran.turn.readsClock ? timedKey : key, launch, ran, { before, input }, isFiring);
  }

  #add(key: string, launch: Launch, ran: Ran, last?: History['last'], isFiring = false): History {
    const { turn } = ran;
    const history = {
      number: this.#all.length,
      launch,
      last,
      turn,
      inputs: last ? last.before.inputs + 1 : 0,
      firings: (last?.before.firings ?? 0) + Number(isFiring),
      hasReadTime: last?.before.hasReadTime || turn.readsClock || turn.readsFileTime === true,
    };
    const hasEnded = turn.returned !== undefined || turn.exited;
    if (hasEnded && (++this.#finished <= FIRST_AUDITS || this.#finished % AUDIT_EVERY === 0)) {
      this.#replay(launch, pathTo(history));
    }
    this.#all.push(history);
    this.#known.set(key, history);
    if (ran.ahead.length > 0 || ran.instance.canGoOn) this.#live?.set(history, ran);
    return history;
  }

  #goOn(before: History, input: Input): Ran | undefined {
    const live = this.#live?.peek(before);
    if (!live) return undefined;
    const { instance, ahead } = live;
    if (ahead.length > 0 && !sameJson(ahead[0].input, input)) return undefined;
    this.#live?.delete(before);
    const played = ahead.length > 0 ? ahead : instance.play([input], this.#live !== undefined);
    return { turn: played[0].turn, ahead: played.slice(1), instance };
  }

  /** Runs a new instance along `path`, where it must do as it did before, and then gives it `input`. */
  #replay(launch: Launch, path: readonly History[], input?: Input): Ran {
    const instance = new Instance(this.#code, launch);
    const inputs = path.map(({ last }) => last?.input);
    if (input || path.length === 0) inputs.push(input);
    const played: Played[] = [];
    try {
      instance.play(inputs, this.#live !== undefined && inputs.length > path.length, played);
    } finally {
      // If it has strayed, whatever it has thrown since comes of that.
      this.#compare(path, played);
    }
    return { turn: played[inputs.length - 1].turn, ahead: played.slice(inputs.length), instance };
  }

  #compare(path: readonly History[], played: readonly Played[]): void {
    for (let at = 0; at < path.length && at < played.length; at++) {
      const { number, launch, turn } = path[at];
      const repeats = this.#repeats.get(number) + 1;
      this.#repeats.set(number, repeats);
      const isDue = repeats <= FIRST_COMPARISONS || repeats % COMPARE_EVERY === 0 || at === played.length - 1;
      if (isDue && !sameJson(deedsOf(played[at].turn), deedsOf(turn))) throw notRepeated(launch, played[at].turn, turn);
    }
  }
}

/** What is logged may hold a stack trace, which depends on how Weft came to run the code. */
export const deedsOf = (turn: Turn): object => ({ ...turn, logged: undefined, ran: undefined, awaiting: undefined });

export function pathTo(history: History): History[] {
  const path: History[] = [];
  for (let at: History | undefined = history; at; at = at.last?.before) path.push(at);
  return path.reverse();
}

function notRepeated({ id }: Launch, ...turns: Turn[]): ModelError {
  const [place] = turns.flatMap(({ asked, started, crash }) =>
    [...asked, ...started, crash].flatMap((one) => one?.place ?? []),
  );
  return new ModelError(
    `${id} does not repeat itself: given the same answers, it did something else${place ? ` (${place.file}:${place.line})` : ''}. ` +
      'It may read something that differs between runs, such as a stack trace or the bytes of Buffer.allocUnsafe.',
  );
}
