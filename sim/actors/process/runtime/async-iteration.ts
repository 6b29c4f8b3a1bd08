// `for await` and `yield*` in compiled code, which runs these generators with a plain `yield*`. Where the standard has
// changed, they do as Node 20 does.
import type { Exports } from './bundle.ts';
import { capabilityOf, caught, isObject, SimulatedPromise, wait } from './promise.ts';
import type { Callable } from './realm.ts';
import { running } from './running.ts';

export type Method = 'next' | 'throw' | 'return';
/** A piece of an async function's body. */
export type Steps<TResult = unknown> = Generator<unknown, TResult, unknown>;

const { apply } = Reflect;

export const ASYNC_ITERATOR_PROTOTYPE: object = Object.getPrototypeOf(
  Object.getPrototypeOf(async function* () {}).prototype,
);

/** What a compiled body yields to its driver, other than for a plain `yield`. */
export class Effect {
  /** `pass` hands on a value of `yield*`, and is answered with the next request. `return` ends the body. */
  readonly kind: 'await' | 'pass' | 'return';
  readonly value: unknown;
  /** Whether the rest of the function changes nothing outside it. */
  readonly isHarmless: boolean;
  readonly #brand = true;

  constructor(kind: Effect['kind'], value: unknown, isHarmless = false) {
    this.isHarmless = isHarmless;
    this.kind = kind;
    this.value = value;
  }

  /** `instanceof` would show to a program's proxy. */
  static is(value: unknown): value is Effect {
    return isObject(value) && #brand in value;
  }
}

export const awaiting = (value: unknown, isHarmless?: boolean): Effect => new Effect('await', value, isHarmless);

function resultOf(value: unknown): Exports {
  if (!isObject(value)) throw new TypeError(`Iterator result ${String(value)} is not an object`);
  return value;
}

/** GetMethod. */
function methodOf(owner: unknown, key: PropertyKey): Callable | undefined {
  const method = (owner as Record<PropertyKey, unknown>)[key] ?? undefined;
  if (method !== undefined && typeof method !== 'function') throw new TypeError(`${String(key)} is not a function`);
  return method as Callable | undefined;
}

/** CreateAsyncFromSyncIterator. */
function fromSync(iterator: Exports): Exports {
  const { next } = iterator;
  const forward =
    (method: Method) =>
    (...sent: unknown[]): object => {
      const { promise, resolve, reject } = capabilityOf(SimulatedPromise);
      try {
        const call = method === 'next' ? next : methodOf(iterator, method);
        if (call === undefined && method === 'throw') reject(sent[0]);
        else if (call === undefined && method === 'return') resolve({ value: sent[0], done: true });
        else {
          const { done, value } = resultOf(apply(call as Callable, iterator, sent));
          wait(value, (awaited) => resolve({ value: awaited, done: Boolean(done) }), reject);
        }
      } catch (error) {
        reject(caught(error));
      }
      return promise;
    };
  return { next: forward('next'), throw: forward('throw'), return: forward('return') };
}

function asyncIteratorOf(source: unknown): Exports {
  const method = methodOf(source, Symbol.asyncIterator);
  const begin = method ?? methodOf(source, Symbol.iterator);
  if (!begin) throw new TypeError(`${typeof source} is not async iterable`);
  const iterator = resultOf(apply(begin, source, []));
  return method ? iterator : fromSync(iterator);
}

/** AsyncIteratorClose. */
function* close(iterator: Exports): Steps<void> {
  const method = methodOf(iterator, 'return');
  if (method) resultOf(yield awaiting(apply(method, iterator, [])));
}

/** `yield*` in an async generator. */
export function* delegate(source: unknown): Steps {
  const iterator = asyncIteratorOf(source);
  const { next } = iterator;
  let request = { method: 'next' as Method, value: undefined as unknown };
  for (;;) {
    const { method, value } = request;
    const call = method === 'next' ? next : methodOf(iterator, method);
    if (call === undefined && method === 'return') return yield new Effect('return', yield awaiting(value));
    if (call === undefined && method === 'throw') {
      yield* close(iterator);
      throw new TypeError("The iterator does not provide a 'throw' method");
    }
    const result = resultOf(yield awaiting(apply(call as Callable, iterator, [value])));
    if (result.done) return method === 'return' ? yield new Effect('return', result.value) : result.value;
    request = (yield new Effect('pass', result.value)) as typeof request;
  }
}

/** One run of a `for await` loop. Its body is that of a plain `for ... of`, which is given one value at a time. */
export class ForAwait {
  hasBegun = false;
  goesOn = true;
  #iterator: Exports = {};
  #next: unknown;
  /** Whether the body was left by `break`, `return` or an error, so that the iterator must be closed. */
  #wasLeft = false;

  *step(source: unknown): Steps<Iterable<unknown>> {
    if (!this.hasBegun) {
      this.hasBegun = true;
      this.#iterator = asyncIteratorOf(source);
      this.#next = this.#iterator.next;
    }
    const result = resultOf(yield awaiting(apply(this.#next as Callable, this.#iterator, [])));
    this.goesOn = !result.done;
    const results = this.goesOn ? [{ value: result.value, done: false }] : [];
    const over = { value: undefined, done: true };
    const leave = (): typeof over => {
      this.#wasLeft = true;
      this.goesOn = false;
      return over;
    };
    return { [Symbol.iterator]: () => ({ next: () => results.pop() ?? over, return: leave }) };
  }

  /** The body's error wins over one from closing. */
  *fail(error: unknown): Steps<never> {
    caught(error);
    try {
      yield* this.close();
    } catch (ignored) {
      caught(ignored);
    }
    throw error;
  }

  *close(): Steps<void> {
    if (!this.#wasLeft) return;
    this.#wasLeft = false;
    running().loop.alive();
    yield* close(this.#iterator);
  }
}

// Async functions are compiled to generators. These methods are saved at load, so that an async function still runs, as
// it would in Node, after a program has changed or deleted them.
const { next, throw: raise, return: leave } = Object.getPrototypeOf(function* () {}).prototype;
const GENERATOR_METHODS = { next, throw: raise, return: leave };

export const advance = (body: Steps, method: Method, sent: unknown): IteratorResult<unknown> =>
  apply(GENERATOR_METHODS[method], body, [sent]);
