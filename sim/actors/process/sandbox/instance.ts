import { hashOf } from '../../../devices/hash.ts';
import { SeededRandom } from '../../../kernel/seeded-random.ts';
import { ModelError, unknownName } from '../../../model/errors.ts';
import { type Carried, missingModule, requireOf } from '../builtins/registry.ts';
import { ASYNC_HELPERS, asyncHelpers } from '../runtime/async-iteration.ts';
import type { Bundle, Code, Exports } from '../runtime/bundle.ts';
import { Loop, NOWHERE } from '../runtime/loop.ts';
import { pack } from '../runtime/packing.ts';
import { type Driver, Port } from '../runtime/port.ts';
import { promiseClass } from '../runtime/promise.ts';
import type { Realm } from '../runtime/realm.ts';
import { setRunning } from '../runtime/running.ts';
import { Changes } from '../runtime/shared.ts';
import { refusing } from '../runtime/support.ts';
import type { Input, Launch } from '../runtime/turn.ts';
import { argumentOf } from './facilities.ts';
import { globalsOf, HOST_HIDDEN, INTRINSICS } from './globals.ts';

/** What a bundle's generated modules call. */
interface Linker {
  require: Realm['require'];
  carry(modules: Carried): void;
  exported(exports: Exports): void;
  missing(name: string): never;
  addon(name: string): unknown;
}

type Evaluate = (hidden: object, globals: Exports, given: Exports) => () => Promise<void>;

const evaluators = new WeakMap<Bundle, Evaluate>();

function evaluatorOf(bundle: Bundle): Evaluate {
  // Names that `with` resolves are slow to read, so the ones in hot code are bound once.
  const bound = INTRINSICS.join(', ');
  const given = ['$weft', '$link', 'require', ...ASYNC_HELPERS].join(', ');
  const evaluate =
    evaluators.get(bundle) ??
    (new Function(
      '$hidden, $globals, $given',
      `with ($hidden) with ($globals) return (function ({ ${bound} }, { ${given} }) { return function () {
        'use strict'; let $fuel = 0;\n${bundle.text}\nreturn $main(); } })($globals, $given);`,
    ) as Evaluate);
  evaluators.set(bundle, evaluate);
  return evaluate;
}

function messageOf(error: unknown): string {
  const { name, message } = Object(error) as Partial<Error>;
  if (typeof message !== 'string') return typeof error === 'object' ? pack(error) : String(error);
  return name === 'Error' || name === 'AssertionError' ? message : `${name}: ${message}`;
}

/** One run of a process: its own modules, globals and queues. It only ever goes forward. */
export class Instance {
  readonly #loop: Loop;
  readonly #port: Port;
  readonly #code: Code;
  readonly #launch: Launch;
  #realm: Realm | undefined;
  #hasReturned = false;

  constructor(code: Code, launch: Launch) {
    this.#code = code;
    this.#launch = launch;
    this.#loop = new Loop(code.bundle);
    this.#port = new Port(this.#loop, launch.now);
  }

  /** False once it has ended, or was left inside a blocking call. */
  get canGoOn(): boolean {
    return !this.#loop.halted;
  }

  /** Runs for as long as the driver has inputs: from the start, or with `input`, from where the last run stopped. */
  run(driver: Driver, input?: Input): void {
    const [loop, port] = [this.#loop, this.#port];
    port.driver = driver;
    setRunning(this.#realm);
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
    const [loop, port, code, launch] = [this.#loop, this.#port, this.#code, this.#launch];
    const random = new SeededRandom(hashOf(launch.id), launch.life);
    let carried: Carried;
    let exports: Exports;
    const realm: Realm = {
      code,
      launch,
      loop,
      port,
      Promise: promiseClass(loop),
      Buffer: code.borrowed.buffer?.Buffer as BufferConstructor,
      changes: new Changes(),
      cwd: '/',
      random: () => random.int(0, 2 ** 52 - 1) / 2 ** 52,
      require: requireOf(
        () => realm,
        () => carried,
      ),
    };
    this.#realm = realm;
    setRunning(realm);
    const $link: Linker = {
      require: realm.require,
      carry: (modules) => {
        carried = modules;
      },
      exported: (all) => {
        exports = all;
      },
      missing: missingModule,
      addon: (name) => refusing(`the native addon ${name}`),
    };
    const given = { $weft: loop, $link, require: realm.require, ...asyncHelpers(realm.Promise) };
    evaluatorOf(code.bundle)(HOST_HIDDEN, globalsOf(realm), given)()
      .then(() => this.#exportOf(exports)(argumentOf(realm)))
      .then((value) => {
        port.turn.returned = pack(value);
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
