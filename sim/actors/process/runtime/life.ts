// How a process ends, as in Node 20. It lives while it waits for something that is referenced. Then come `beforeExit`,
// whose listeners may give it more to do, and `exit`. An error that nothing catches goes to the process's listeners,
// and ends it if there are none.
import type { Place } from './bundle.ts';
import type { Loop } from './loop.ts';
import { pack, packOwn } from './packing.ts';
import type { Port, Waiting } from './port.ts';
import { isWait, type Launch } from './turn.ts';

type Origin = 'uncaughtException' | 'unhandledRejection';

function messageOf(error: unknown): string {
  const { name, message } = Object(error) as Partial<Error>;
  if (typeof message !== 'string') return typeof error === 'object' ? pack(error) : String(error);
  return name === 'Error' || name === 'AssertionError' ? message : `${name}: ${message}`;
}

/** What Node gives to `uncaughtException` listeners for a rejection whose reason is no error. */
function asError(reason: unknown): unknown {
  if (typeof reason === 'object' && reason !== null && Object.hasOwn(reason, 'stack')) return reason;
  const error = new Error(`A promise was rejected with the reason "${messageOf(reason)}", and nothing handled it.`);
  return Object.assign(error, { name: 'UnhandledPromiseRejection', code: 'ERR_UNHANDLED_REJECTION' });
}

export class Life {
  /** Set once the program has asked for it. Until then it has no listeners. */
  process: { emit(name: string, ...values: unknown[]): unknown } | undefined;
  /** `process.exitCode`, and where it was set. */
  exitCode: { readonly code?: unknown; readonly place?: Place } = {};
  isExiting = false;
  #outcome: 'pending' | 'returned' | 'abandoned' = 'pending';
  #hasCrashed = false;
  /** The end of the loop, while unreferenced timers may still fire before it. */
  #ending: Waiting | undefined;
  readonly #loop: Loop;
  readonly #port: Port;
  readonly #launch: Launch;

  constructor(loop: Loop, port: Port, launch: Launch) {
    this.#loop = loop;
    this.#port = port;
    this.#launch = launch;
    loop.listeners = {
      uncaught: (error) => this.#uncaught(error, 'uncaughtException'),
      unhandled: (reason, promise) => {
        if (!this.#emit('unhandledRejection', reason, promise)) this.#uncaught(reason, 'unhandledRejection');
      },
      handledLate: (promise) => void this.#emit('rejectionHandled', promise),
    };
  }

  returns(value: unknown): void {
    if (this.#outcome !== 'pending') return;
    this.#port.turn.returned = packOwn(value, this.#loop);
    this.#outcome = 'returned';
  }

  /** Ends the process for an error. The listeners of `exit` run, and no others. */
  fail(error: unknown): never {
    this.#crash(messageOf(error), this.#loop.placeOf(error));
    if (!this.isExiting) {
      this.isExiting = true;
      this.exitCode = { code: 1 };
      try {
        this.#emit('exit', 1);
      } catch {
        this.#loop.alive();
      }
    }
    return this.#end();
  }

  /** The first half of `process.exit`. */
  emitExit(): void {
    if (this.isExiting) return;
    this.isExiting = true;
    this.#emit('exit', this.#code);
  }

  /** The second half, which packages replace to run code of their own first. */
  reallyExit(code: unknown): never {
    if (Number(code ?? 0) !== 0) this.#crash(`process.exit(${code})`, this.#loop.place);
    else if (!this.#hasCrashed) this.returns(undefined);
    return this.#end();
  }

  /** Called after each of the loop's callbacks, and all that follows from it. */
  afterCallback(): void {
    const port = this.#port;
    port.cancel(this.#ending);
    if (this.#isAlive()) return;
    // Node looks whether anything is left only after it has run the timers that are due, referenced or not.
    const mayFire = port.phase !== 'start' && port.waiting.some(({ kind }) => kind === 'timer');
    if (!mayFire || this.#launch.isFormat1) this.#leaveLoop();
    else {
      this.#ending = port.ask({ call: 'exit' }, () => this.#leaveLoop());
      this.#ending.referenced = false;
    }
  }

  get #code(): number {
    return Number(this.exitCode.code ?? 0);
  }

  #isAlive(): boolean {
    const { isServer, isFormat1 } = this.#launch;
    const { waiting, phase } = this.#port;
    const isPending = this.#outcome === 'pending';
    if (isFormat1) return isPending || waiting.some(({ kind }) => !isWait(kind) && !/timer|immediate/.test(kind));
    if (isServer && isPending) return true;
    return waiting.some(({ kind, referenced }) => {
      // Once its export has returned, only a server waits for messages.
      if (kind === 'receive') return isPending || isServer;
      // The check phase follows the poll phase, whatever is left.
      return referenced || (kind === 'immediate' && phase === 'poll');
    });
  }

  #leaveLoop(): void {
    const loop = this.#loop;
    if (!this.#launch.isFormat1) {
      this.#port.enter('start');
      loop.callback(() => this.#emit('beforeExit', this.#code));
      if (this.#isAlive()) return;
      if (this.#outcome === 'pending') this.#outcome = 'abandoned';
      loop.callback(() => this.emitExit());
    }
    if (this.#code !== 0) this.#crash(`process.exitCode is ${this.exitCode.code}`, this.exitCode.place);
    this.#end();
  }

  #uncaught(error: unknown, origin: Origin): void {
    const shown = origin === 'unhandledRejection' && this.process ? asError(error) : error;
    let isHandled: unknown;
    try {
      this.#emit('uncaughtExceptionMonitor', shown, origin);
      isHandled = this.#emit('uncaughtException', shown, origin);
    } catch (second) {
      this.#loop.alive();
      // An error in one of these listeners ends Node at once, with no `exit` event.
      this.isExiting = true;
      this.fail(second);
    }
    if (!isHandled) this.fail(error);
  }

  /** Packages replace `process.emit`, and Node calls what they put there. */
  #emit(name: string, ...values: unknown[]): unknown {
    return this.process?.emit(name, ...values);
  }

  #crash(message: string, place: Place | undefined): void {
    if (!this.#hasCrashed) this.#port.turn.crash = { message, place };
    this.#hasCrashed = true;
  }

  #end(): never {
    this.#port.turn.exited = true;
    return this.#port.endForGood();
  }
}
