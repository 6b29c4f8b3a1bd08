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
import type { Input, Launch } from '../runtime/turn.ts';
import { inside, outside } from './entering.ts';
import { argumentOf } from './facilities.ts';
import { newGlobals } from './globals.ts';
import { Loader } from './modules/loader.ts';

/** What to do with the program's exports. */
type Main = (exports: Exports, realm: Realm) => unknown;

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
