// ECMAScript's promises, job for job, on a queue that can be drained at will. Libraries share one queue among all their
// promises, or save jobs that the standard spends, and the order of a program's callbacks depends on those.
import type { Loop } from './loop.ts';

type Callback = (value: unknown) => unknown;
type Executor = (resolve: Callback, reject: Callback) => void;
type Settlement = 'fulfilled' | 'rejected';

const NativePromise = Promise;

export function promiseClass(loop: Loop): PromiseConstructor {
  class Simulated {
    #outcome: Settlement | undefined;
    #value: unknown;
    #waiting: (() => void)[] = [];

    constructor(executor: Executor) {
      if (typeof executor !== 'function') throw new TypeError(`Promise resolver ${executor} is not a function`);
      this.#resolveBy(executor);
    }

    #resolveBy(executor: Executor): void {
      let used = false;
      const once = (settle: Callback) => (value: unknown) => {
        if (used) return;
        used = true;
        settle(value);
      };
      const reject = once((reason) => this.#settle('rejected', reason));
      try {
        executor(
          once((value) => this.#resolve(value)),
          reject,
        );
      } catch (error) {
        loop.alive();
        reject(error);
      }
    }

    #resolve(value: unknown): void {
      if (value instanceof NativePromise) loop.refuse('waits for a native promise, which Weft cannot schedule');
      let then: unknown;
      try {
        if (value === this) throw new TypeError('Chaining cycle detected for promise #<Promise>');
        then = Object(value) === value ? (value as PromiseLike<unknown>).then : undefined;
      } catch (error) {
        this.#settle('rejected', error);
        return;
      }
      if (typeof then !== 'function') this.#settle('fulfilled', value);
      else loop.microtask(() => this.#resolveBy((resolve, reject) => then.call(value, resolve, reject)));
    }

    #settle(outcome: Settlement, value: unknown): void {
      this.#outcome = outcome;
      this.#value = outcome === 'rejected' ? loop.thrown(value) : value;
      if (outcome === 'rejected' && this.#waiting.length === 0) loop.unhandled.set(this, value);
      for (const queue of this.#waiting.splice(0)) queue();
    }

    // biome-ignore lint/suspicious/noThenProperty: it is a promise
    then(onFulfilled?: unknown, onRejected?: unknown): Simulated {
      const { line } = loop;
      const Species = (this.constructor as typeof Simulated)[Symbol.species] ?? Simulated;
      return new Species((resolve, reject) => {
        const react = (): void => {
          const [handler, pass] = this.#outcome === 'fulfilled' ? [onFulfilled, resolve] : [onRejected, reject];
          try {
            if (typeof handler === 'function') resolve(handler(this.#value));
            else pass(this.#value);
          } catch (error) {
            reject(error);
          }
        };
        loop.unhandled.delete(this);
        if (this.#outcome) loop.microtask(react, line);
        else this.#waiting.push(() => loop.microtask(react, line));
      });
    }

    catch(onRejected?: unknown): Simulated {
      return this.then(undefined, onRejected);
    }

    finally(onSettled?: unknown): Simulated {
      if (typeof onSettled !== 'function') return this.then();
      const after = (pass: Callback) => (value: unknown) => Simulated.resolve(onSettled()).then(() => pass(value));
      return this.then(
        after((value) => value),
        after((reason) => {
          throw reason;
        }),
      );
    }

    get [Symbol.toStringTag](): string {
      return 'Promise';
    }

    // biome-ignore-start lint/complexity/noThisInStatic: a subclass makes promises of its own class
    static get [Symbol.species](): typeof Simulated {
      return this;
    }

    static resolve(value?: unknown): Simulated {
      return value instanceof Simulated && value.constructor === this ? value : new this((resolve) => resolve(value));
    }

    static reject(reason: unknown): Simulated {
      return new this((_, reject) => reject(reason));
    }

    static withResolvers(): object {
      let settlers = {};
      const promise = new this((resolve, reject) => {
        settlers = { resolve, reject };
      });
      return { promise, ...settlers };
    }

    static try(run: (...values: unknown[]) => unknown, ...values: unknown[]): Simulated {
      return new this((resolve) => resolve(run(...values)));
    }

    static race(values: Iterable<unknown>): Simulated {
      return new this((resolve, reject) => {
        for (const value of values) this.resolve(value).then(resolve, reject);
      });
    }

    static all(values: Iterable<unknown>): Simulated {
      return new this((resolve, reject) => gather(this, values, (keep) => [keep, reject], resolve));
    }

    static allSettled(values: Iterable<unknown>): Simulated {
      const handlers = (keep: Callback): Callback[] => [
        (value) => keep({ status: 'fulfilled', value }),
        (reason) => keep({ status: 'rejected', reason }),
      ];
      return new this((resolve) => gather(this, values, handlers, resolve));
    }

    static any(values: Iterable<unknown>): Simulated {
      return new this((resolve, reject) => {
        const giveUp = (errors: unknown[]): unknown => reject(new AggregateError(errors, 'All promises were rejected'));
        gather(this, values, (keep) => [resolve, keep], giveUp);
      });
    }
    // biome-ignore-end lint/complexity/noThisInStatic: see above
  }

  /** Calls `done` once each of the values has had a result kept for it. */
  function gather(
    Class: typeof Simulated,
    values: Iterable<unknown>,
    handlers: (keep: Callback) => Callback[],
    done: (results: unknown[]) => void,
  ): void {
    const results: unknown[] = [];
    let missing = 1;
    const arrive = (): void => {
      if (--missing === 0) done(results);
    };
    for (const value of values) {
      const index = results.push(undefined) - 1;
      missing++;
      const [onFulfilled, onRejected] = handlers((result) => {
        results[index] = result;
        arrive();
      });
      Class.resolve(value).then(onFulfilled, onRejected);
    }
    arrive();
  }

  return Object.defineProperty(Simulated, 'name', { value: 'Promise' }) as unknown as PromiseConstructor;
}
