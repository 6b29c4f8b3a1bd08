import { ModelError, unknownName } from '../../../model/errors.ts';
import { requireOf } from '../builtins/registry.ts';
import { drive } from '../runtime/async-function.ts';
import { awaiting, type Steps } from '../runtime/async-iteration.ts';
import type { Code, Exports } from '../runtime/bundle.ts';
import { Chance } from '../runtime/chance.ts';
import { Life } from '../runtime/life.ts';
import { Loop, NOWHERE } from '../runtime/loop.ts';
import { type Driver, Port } from '../runtime/port.ts';
import { caught, SimulatedPromise } from '../runtime/promise.ts';
import type { Realm } from '../runtime/realm.ts';
import { Changes, share } from '../runtime/shared.ts';
import type { Input, Launch, Turn } from '../runtime/turn.ts';
import { inside, outside } from './entering.ts';
import { argumentOf } from './facilities.ts';
import { newGlobals } from './globals.ts';
import { Loader } from './modules/loader.ts';

/** What to do with the program's exports. */
type Main = (exports: Exports, realm: Realm) => unknown;

/** A turn with its input. The first has none. */
export interface Played {
  readonly input: Input | undefined;
  readonly turn: Turn;
}

/** The input that ends a pause if no time passes in it, and no draw is made to fall low or high. */
function usualInput({ asked }: Turn, now: number): Input | undefined {
  const last = asked[asked.length - 1];
  if (last?.ask.call === 'readClock') return { id: last.id, answer: {}, now };
  return last?.ask.call === 'draw' && !last.ask.range ? { id: last.id, answer: { value: {} }, now } : undefined;
}

/** One run of a process: its own modules, globals and queues. It only ever goes forward. */
export class Instance {
  readonly #loop: Loop;
  readonly #port: Port;
  readonly #launch: Launch;
  readonly #realm: Realm;
  readonly #loader: Loader;
  readonly #use: Main;

  /** Without `use`, it calls the export that the launch names. */
  constructor(code: Code, launch: Launch, use?: Main) {
    this.#use = use ?? ((exports, realm) => this.#exportOf(exports)(argumentOf(realm)));
    this.#launch = launch;
    this.#loop = new Loop(code.bundle);
    this.#port = new Port(this.#loop, launch);
    this.#realm = {
      code,
      launch,
      loop: this.#loop,
      port: this.#port,
      life: new Life(this.#loop, this.#port, launch),
      chance: new Chance(this.#loop, this.#port, launch),
      Promise: SimulatedPromise,
      Buffer: share(code.borrowed.buffer?.Buffer as BufferConstructor),
      changes: new Changes(),
      globals: newGlobals(launch.isTab),
      cwd: '/',
      require: requireOf(() => this.#realm),
      requireAt: (place) => this.#loader.requireAt(place),
    };
    this.#loader = new Loader(this.#realm);
  }

  /** False once it has ended, or was left inside a blocking call. */
  get canGoOn(): boolean {
    return !this.#loop.halted;
  }

  /** Runs for as long as the driver has inputs: from the start, or with `input`, from where the last run stopped. */
  run(driver: Driver, input?: Input): void {
    this.#port.driver = (turn) => outside(() => driver(turn));
    inside(this.#realm, () => this.#takeTurns(input));
  }

  /**
   * Takes a turn for each input, and adds it to `played`. A pause that has no input ends an instance, and the next one has
   * to run from the start. So with `runsAhead`, it goes on past its last input for as long as it can guess the next.
   */
  play(inputs: readonly (Input | undefined)[], runsAhead: boolean, played: Played[] = []): Played[] {
    let [input] = inputs;
    // The program's changes to built-in objects are in force while this runs, so it calls none of their methods.
    this.#port.driver = (turn) => {
      played[played.length] = { input, turn };
      if (played.length < inputs.length) input = inputs[played.length];
      else input = runsAhead ? usualInput(turn, (input ?? this.#launch).now) : undefined;
      return input;
    };
    try {
      inside(this.#realm, () => this.#takeTurns(input));
    } catch (error) {
      // What is refused after a guess is refused again once a step leads there.
      if (played.length < inputs.length || !input || !(error instanceof ModelError)) throw error;
    }
    return played;
  }

  #takeTurns(input?: Input): void {
    const [loop, port] = [this.#loop, this.#port];
    let next = input;
    do {
      try {
        if (next) port.deliver(next);
        else loop.turn(() => drive(this.#main()), NOWHERE);
        this.#realm.life.afterCallback();
      } catch (error) {
        if (!loop.halted) throw error;
      }
      if (port.driverFailure) throw port.driverFailure.error;
      if (loop.refusal !== undefined) throw new ModelError(`${this.#launch.id} ${loop.refusal}.`);
      if (loop.halted) return;
      next = port.endTurn();
    } while (next);
  }

  /**
   * Weft is the export's caller, so its rejection is no matter for the program's listeners. It awaits as a caller would,
   * since a program may have replaced `then`.
   */
  *#main(): Steps<void> {
    const { life } = this.#realm;
    try {
      const exports = (yield awaiting(this.#loader.importEntry())) as Exports;
      const value = yield awaiting(this.#use(exports, this.#realm));
      if (value === false && this.#launch.results) throw new Error('it returns false');
      life.returns(value);
    } catch (error) {
      life.fail(caught(error));
    }
  }

  #exportOf(exports: Exports): (argument: unknown) => unknown {
    const { entry } = this.#launch;
    // The exports of a CommonJS entry are its default export.
    const all = { ...(exports.default as object), ...exports };
    const names = Object.keys(all).filter((name) => typeof all[name] === 'function');
    if (names.includes(entry)) return all[entry] as (argument: unknown) => unknown;
    this.#loop.line = NOWHERE;
    return this.#loop.refuse(`cannot start. ${unknownName('export', entry, names).replace(/\.$/, '')}`);
  }
}
