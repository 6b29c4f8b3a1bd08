import { stringify } from 'devalue';
import QuickLRU from 'quick-lru';
import { sameJson } from '../../kernel/json.ts';
import { ModelError } from '../../model/errors.ts';
import type { Code } from './runtime/bundle.ts';
import type { Input, Launch, Turn } from './runtime/turn.ts';
import { Instance } from './sandbox/instance.ts';

// A finished history is run a second time at first, and now and then after, to catch code that does not repeat itself.
const FIRST_AUDITS = 2;
const AUDIT_EVERY = 64;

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

/** Every history that one process has been seen to have, and live instances at the ends of the latest few. */
export class Histories {
  readonly #code: Code;
  readonly #all: History[] = [];
  readonly #known: Map<string, History> = new Map();
  readonly #live: QuickLRU<History, Instance> | undefined;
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
    return this.#known.get(key) ?? this.#add(key, { launch, inputs: 0, firings: 0 }, this.#replay(launch, []));
  }

  /** `isFiring` says that the input counts among `firings`. */
  after(before: History, input: Input, isFiring: boolean): History {
    // The time is part of a history only where the process looked at it.
    const key = `${before.number} ${input.id} ${JSON.stringify(input.answer)}`;
    const timedKey = `${key} at ${input.now}`;
    const known = this.#known.get(key) ?? this.#known.get(timedKey);
    if (known) return known;
    const ran = this.#goOn(before, input) ?? this.#replay(before.launch, pathTo(before), input);
    const counts = { inputs: before.inputs + 1, firings: before.firings + Number(isFiring) };
    const { launch } = before;
    return this.#add(ran.turn.readsClock ? timedKey : key, { launch, last: { before, input }, ...counts }, ran);
  }

  #add(key: string, fields: Omit<History, 'number' | 'turn' | 'hasReadTime'>, { turn, instance }: Ran): History {
    const hasReadTime = fields.last?.before.hasReadTime || turn.readsClock || turn.readsFileTime === true;
    const history = { ...fields, number: this.#all.length, turn, hasReadTime };
    const hasEnded = turn.returned !== undefined || turn.exited;
    if (hasEnded && (++this.#finished <= FIRST_AUDITS || this.#finished % AUDIT_EVERY === 0)) {
      this.#replay(history.launch, pathTo(history));
    }
    this.#all.push(history);
    this.#known.set(key, history);
    if (instance.canGoOn) this.#live?.set(history, instance);
    return history;
  }

  #goOn(before: History, input: Input): Ran | undefined {
    const instance = this.#live?.peek(before);
    if (!instance) return undefined;
    this.#live?.delete(before);
    let turn: Turn | undefined;
    instance.run((ended) => {
      turn = ended;
      return undefined;
    }, input);
    return { turn: turn as Turn, instance };
  }

  /** Runs a new instance along `path`, where it must do as it did before, and then gives it `input`. */
  #replay(launch: Launch, path: readonly History[], input?: Input): Ran {
    const instance = new Instance(this.#code, launch);
    let turn: Turn | undefined;
    let turns = 0;
    instance.run((ended) => {
      const expected = path[turns++];
      turn = ended;
      if (!expected) return undefined;
      if (!sameJson(deedsOf(ended), deedsOf(expected.turn))) throw notRepeated(launch, ended, expected.turn);
      return path[turns]?.last?.input ?? input;
    });
    return { turn: turn as Turn, instance };
  }
}

interface Ran {
  readonly turn: Turn;
  readonly instance: Instance;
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
