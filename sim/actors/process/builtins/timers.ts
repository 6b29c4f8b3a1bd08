import type { Exports } from '../runtime/bundle.ts';
import { abortError, type Callable, callbackOf, PROMISIFY, type Realm } from '../runtime/realm.ts';

const MAX_DELAY = 2 ** 31 - 1;

export function timers(realm: Realm): Exports {
  const { port } = realm;
  /** The timers whose number the program has asked for. */
  const numbered = new Map<number, Timeout>();

  class Timeout {
    #id = 0;
    #cleared = false;
    #referenced = true;
    readonly #delay: number;
    readonly #fire: () => void;

    constructor(callback: Callable, delay: number, values: unknown[], repeats: boolean) {
      this.#delay = delay;
      this.#fire = () => {
        callback.apply(this, values);
        if (repeats) this.refresh();
      };
      this.refresh();
    }

    refresh(): this {
      port.clearTimer(this.#id);
      if (!this.#cleared) this.#id = port.startTimer(this.#delay, this.#fire);
      return this;
    }

    close(): this {
      this.#cleared = true;
      return this.refresh();
    }

    ref(): this {
      this.#referenced = true;
      return this;
    }

    unref(): this {
      this.#referenced = false;
      return this;
    }

    hasRef(): boolean {
      return this.#referenced;
    }

    [Symbol.toPrimitive](): number {
      numbered.set(this.#id, this);
      return this.#id;
    }
  }

  const starter =
    (repeats: boolean) =>
    (callback: unknown, delay?: unknown, ...values: unknown[]): Timeout => {
      const wanted = Math.trunc(Number(delay));
      return new Timeout(callbackOf(callback), wanted >= 1 && wanted <= MAX_DELAY ? wanted : 1, values, repeats);
    };
  const setImmediate = (callback: unknown, ...values: unknown[]): Timeout =>
    new Timeout(callbackOf(callback), 0, values, false);
  const clear = (timer: unknown): void =>
    void (timer instanceof Timeout ? timer : numbered.get(Number(timer)))?.close();
  const promised = (name: string): PropertyDescriptor => ({ get: () => realm.require('timers/promises')[name] });

  return {
    setTimeout: Object.defineProperty(starter(false), PROMISIFY, promised('setTimeout')),
    setImmediate: Object.defineProperty(setImmediate, PROMISIFY, promised('setImmediate')),
    setInterval: starter(true),
    clearTimeout: clear,
    clearInterval: clear,
    clearImmediate: clear,
  };
}

export function timerPromises(realm: Realm): Exports {
  const { setTimeout, setImmediate, clearTimeout } = realm.require<Record<string, Callable>>('timers');
  type Options = { signal?: AbortSignal };
  const wait = (start: (fire: () => void) => unknown, value: unknown, { signal }: Options = {}): Promise<unknown> =>
    new realm.Promise((resolve, reject) => {
      if (signal?.aborted) throw abortError(signal);
      const timer = start(() => resolve(value));
      signal?.addEventListener('abort', () => {
        clearTimeout(timer);
        reject(abortError(signal));
      });
    });
  const sleep = (delay: unknown, value?: unknown, options?: Options) =>
    wait((fire) => setTimeout(fire, delay), value, options);
  const pause = (value?: unknown, options?: Options) => wait(setImmediate, value, options);
  return {
    setTimeout: sleep,
    setImmediate: pause,
    scheduler: { wait: (delay: unknown, options?: Options) => sleep(delay, undefined, options), yield: () => pause() },
  };
}
