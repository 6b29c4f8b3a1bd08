import { hashOf } from '../../../devices/hash.ts';
import { SeededRandom } from '../../../kernel/seeded-random.ts';
import { ModelError, unknownName } from '../../../model/errors.ts';
import { requireOf } from '../builtins/registry.ts';
import type { Code, Exports } from '../runtime/bundle.ts';
import { Loop, NOWHERE } from '../runtime/loop.ts';
import { pack, packOwn } from '../runtime/packing.ts';
import { type Driver, Port } from '../runtime/port.ts';
import { SimulatedPromise } from '../runtime/promise.ts';
import type { Realm } from '../runtime/realm.ts';
import { Changes, share } from '../runtime/shared.ts';
import type { Input, Launch } from '../runtime/turn.ts';
import { inside, outside } from './entering.ts';
import { argumentOf } from './facilities.ts';
import { newGlobals } from './globals.ts';
import { Loader } from './modules/loader.ts';

function messageOf(error: unknown): string {
  const { name, message } = Object(error) as Partial<Error>;
  if (typeof message !== 'string') return typeof error === 'object' ? pack(error) : String(error);
  return name === 'Error' || name === 'AssertionError' ? message : `${name}: ${message}`;
}

/** One run of a process: its own modules, globals and queues. It only ever goes forward. */
export class Instance {
  readonly #loop: Loop;
  readonly #port: Port;
  readonly #launch: Launch;
  readonly #realm: Realm;
  readonly #loader: Loader;
  #hasReturned = false;

  constructor(code: Code, launch: Launch) {
    this.#launch = launch;
    this.#loop = new Loop(code.bundle);
    this.#port = new Port(this.#loop, launch.now);
    const random = new SeededRandom(hashOf(launch.id), launch.life);
    this.#realm = {
      code,
      launch,
      loop: this.#loop,
      port: this.#port,
      Promise: SimulatedPromise,
      Buffer: share(code.borrowed.buffer?.Buffer as BufferConstructor),
      changes: new Changes(),
      globals: newGlobals(),
      cwd: '/',
      random: () => random.int(0, 2 ** 52 - 1) / 2 ** 52,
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
        else loop.turn(() => this.#start(), NOWHERE);
      } catch (error) {
        if (!loop.halted) port.turn.crash = { message: messageOf(error), place: loop.placeOf(error) };
      }
      if (port.driverFailure) throw port.driverFailure.error;
      if (loop.refusal !== undefined) throw new ModelError(`${this.#launch.id} ${loop.refusal}.`);
      if (loop.halted) return;
      const { code, place } = port.exit;
      if (this.#hasReturned && Number(code ?? 0) !== 0)
        port.turn.crash ??= { message: `process.exitCode is ${code}`, place };
      loop.halted = port.turn.crash !== undefined;
      next = port.endTurn();
    } while (next);
  }

  #start(): void {
    const port = this.#port;
    this.#loader
      .importEntry()
      .then((exports) => this.#exportOf(exports)(argumentOf(this.#realm)))
      .then((value) => {
        port.turn.returned = packOwn(value);
        this.#hasReturned = true;
      });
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
