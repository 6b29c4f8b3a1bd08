// `node:timers`, after lib/timers.js and lib/internal/timers.js of Node 20.20.
import type { Exports } from '../runtime/bundle.ts';
import type { Waiting } from '../runtime/port.ts';
import { type Callable, callbackOf, PROMISIFY, type Realm } from '../runtime/realm.ts';
import { running } from '../runtime/running.ts';
import { share } from '../runtime/shared.ts';
import { unsupported } from '../runtime/support.ts';

const MAX_DELAY = 2 ** 31 - 1;
export const DISPOSE: unique symbol = (Symbol.dispose ?? Symbol.for('nodejs.dispose')) as never;

/** The timers whose number the program has asked for. */
const numbered = new WeakMap<Realm, Map<string, Timeout>>();

export class Timeout {
  // Packages read these three, though Node does not document them.
  _idleTimeout: number;
  _repeat: number | null;
  _destroyed = false;
  #waiting: Waiting | undefined;
  #number: number | undefined;
  #isCleared = false;
  #isReferenced = true;
  readonly #callback: Callable;
  readonly #values: unknown[];

  constructor(callback: Callable, delay: unknown, values: unknown[], isInterval: boolean) {
    const wanted = (delay as number) * 1;
    if (wanted > MAX_DELAY) {
      const message = `${wanted} does not fit into a 32-bit signed integer.\nTimeout duration was set to 1.`;
      running().require<NodeJS.Process>('process').emitWarning(message, 'TimeoutOverflowWarning');
    }
    this._idleTimeout = wanted >= 1 && wanted <= MAX_DELAY ? wanted : 1;
    this._repeat = isInterval ? this._idleTimeout : null;
    this.#callback = callback;
    this.#values = values;
    this.#set();
  }

  refresh(): this {
    if (!this.#isCleared) this.#set();
    return this;
  }

  close(): this {
    // A timer that has fired can be refreshed, unless it has been cleared.
    this.#isCleared = true;
    this._destroyed = true;
    running().port.cancel(this.#waiting);
    return this;
  }

  ref(): this {
    return this.#reference(true);
  }

  unref(): this {
    return this.#reference(false);
  }

  hasRef(): boolean {
    return this.#isReferenced;
  }

  [Symbol.toPrimitive](): number {
    const realm = running();
    this.#number ??= this.#waiting?.id as number;
    numbered.set(realm, (numbered.get(realm) ?? new Map()).set(String(this.#number), this));
    return this.#number;
  }

  [DISPOSE](): void {
    this.close();
  }

  #reference(isReferenced: boolean): this {
    this.#isReferenced = isReferenced;
    if (this.#waiting) this.#waiting.referenced = isReferenced;
    return this;
  }

  #set(): void {
    const { port } = running();
    port.cancel(this.#waiting);
    this._destroyed = false;
    const fire = (): void => this.#fire();
    this.#waiting = port.startTimer(Math.trunc(this._idleTimeout), fire, this.#callback, this._repeat !== null);
    this.#waiting.referenced = this.#isReferenced;
  }

  #fire(): void {
    const fired = this.#waiting;
    try {
      Reflect.apply(this.#callback, this, this.#values);
    } finally {
      running().loop.alive();
      if (this._repeat && !this.#isCleared) this.#set();
      else if (this.#waiting === fired) this._destroyed = true;
    }
  }
}

/** The immediates that will run in one check phase. To the scheduler they are one timer. */
interface Batch {
  readonly waiting: Waiting;
  readonly members: Map<Immediate, { run(): void; line: number }>;
  referenced: number;
}

/** The batch that has yet to start. */
const nextBatches = new WeakMap<Realm, Batch>();

function nextBatch(): Batch {
  const realm = running();
  const open = nextBatches.get(realm);
  if (open && !realm.launch.isFormat1) return open;
  const members: Batch['members'] = new Map();
  const waiting = realm.port.startImmediates(() => {
    nextBatches.delete(realm);
    // One that is cleared meanwhile leaves the map, and is skipped.
    for (const { run, line } of members.values()) realm.loop.callback(run, line);
  });
  const batch = { waiting, members, referenced: 0 };
  nextBatches.set(realm, batch);
  return batch;
}

export class Immediate {
  _destroyed = false;
  #isReferenced = false;
  readonly #batch: Batch;

  constructor(callback: Callable, values: unknown[]) {
    const run = (): void => {
      this[DISPOSE]();
      Reflect.apply(callback, this, values);
    };
    this.#batch = nextBatch();
    this.#batch.members.set(this, { run, line: running().loop.line });
    this.#reference(true);
  }

  ref(): this {
    return this.#reference(true);
  }

  unref(): this {
    return this.#reference(false);
  }

  hasRef(): boolean {
    return this.#isReferenced;
  }

  [DISPOSE](): void {
    const realm = running();
    const batch = this.#batch;
    this.#reference(false);
    this._destroyed = true;
    batch.members.delete(this);
    if (batch.members.size > 0) return;
    realm.port.cancel(batch.waiting);
    if (nextBatches.get(realm) === batch) nextBatches.delete(realm);
  }

  #reference(isReferenced: boolean): this {
    if (this._destroyed || this.#isReferenced === isReferenced) return this;
    this.#isReferenced = isReferenced;
    this.#batch.referenced += isReferenced ? 1 : -1;
    this.#batch.waiting.referenced = this.#batch.referenced > 0;
    return this;
  }
}

share(Timeout);
share(Immediate);

function clearTimeout(timer: unknown): void {
  if (timer instanceof Timeout) timer.close();
  else if (typeof timer === 'number' || typeof timer === 'string') numbered.get(running())?.get(String(timer))?.close();
}

export function timers(): Exports {
  const promises = (): Exports => running().require('timers/promises');
  const promised = (name: string): PropertyDescriptor => ({ get: () => promises()[name] });
  const module = {
    setTimeout: (callback: unknown, delay?: unknown, ...values: unknown[]) =>
      new Timeout(callbackOf(callback), delay, values, false),
    setInterval: (callback: unknown, delay?: unknown, ...values: unknown[]) =>
      new Timeout(callbackOf(callback), delay, values, true),
    setImmediate: (callback: unknown, ...values: unknown[]) => new Immediate(callbackOf(callback), values),
    clearTimeout,
    clearInterval: (timer: unknown) => clearTimeout(timer),
    clearImmediate(immediate: unknown): void {
      // In Node this corrupts the lists of timers.
      if (immediate instanceof Timeout) unsupported('clearImmediate on a timeout', 'calls');
      if (immediate instanceof Immediate) immediate[DISPOSE]();
    },
  };
  Object.defineProperty(module.setTimeout, PROMISIFY, promised('setTimeout'));
  Object.defineProperty(module.setImmediate, PROMISIFY, promised('setImmediate'));
  return Object.defineProperty(module, 'promises', { get: promises, enumerable: true, configurable: true });
}
