// Async generator objects (ECMA-262, section 27.6), each of which drives a compiled body.
import { ASYNC_ITERATOR_PROTOTYPE, advance, Effect, type Method, type Steps } from './async-iteration.ts';
import { type Capability, capabilityOf, caught, isObject, SimulatedPromise, wait } from './promise.ts';

interface Request extends Capability {
  readonly method: Method;
  readonly value: unknown;
}

class Driver {
  readonly #body: Steps;
  readonly #requests: Request[] = [];
  /** `passing` is paused inside a `yield*`. */
  #state: 'new' | 'paused' | 'passing' | 'running' | 'done' = 'new';

  constructor(body: Steps) {
    this.#body = body;
  }

  enqueue(request: Request): void {
    this.#requests.push(request);
    this.#serve();
  }

  #serve(): void {
    const state = this.#state;
    if (state === 'running' || this.#requests.length === 0) return;
    const { method, value } = this.#requests[0];
    this.#state = 'running';
    const go = (how: Method, sent: unknown): void => {
      if (state === 'passing') this.#resume('next', { method: how, value: sent });
      else if (state === 'paused' || (state === 'new' && method === 'next')) this.#resume(how, sent);
      else this.#answer('done', how === 'throw', how === 'next' ? undefined : sent);
    };
    if (method === 'return')
      this.#await(
        value,
        (awaited) => go('return', awaited),
        (reason) => go('throw', reason),
      );
    else go(method, value);
  }

  #await(value: unknown, onValue: (value: unknown) => void, onReason: (reason: unknown) => void): void {
    try {
      wait(value, onValue, onReason);
    } catch (error) {
      onReason(caught(error));
    }
  }

  #answer(state: 'paused' | 'passing' | 'done', failed: boolean, value: unknown): void {
    const { resolve, reject } = this.#requests.shift() as Request;
    if (failed) reject(value);
    else resolve({ value, done: state === 'done' });
    this.#state = state;
    this.#serve();
  }

  #resume(method: Method, sent: unknown): void {
    let result: IteratorResult<unknown>;
    try {
      result = advance(this.#body, method, sent);
    } catch (error) {
      this.#answer('done', true, caught(error));
      return;
    }
    const { value, done } = result;
    const raise = (reason: unknown): void => this.#resume('throw', reason);
    if (done) this.#answer('done', false, value);
    else if (!Effect.is(value)) this.#await(value, (awaited) => this.#answer('paused', false, awaited), raise);
    else if (value.kind === 'await') this.#await(value.value, (awaited) => this.#resume('next', awaited), raise);
    else if (value.kind === 'pass') this.#answer('passing', false, value.value);
    else this.#resume('return', value.value);
  }
}

const drivers = new WeakMap<object, Driver>();

function request(generator: object, method: Method, value: unknown): object {
  const capability = capabilityOf(SimulatedPromise);
  const driver = drivers.get(generator);
  if (driver) driver.enqueue({ ...capability, method, value });
  else capability.reject(new TypeError(`${method} method called on incompatible receiver`));
  return capability.promise;
}

/** A class only so that its methods have the attributes of built-in ones. */
class AsyncGenerator {
  next(value: unknown): object {
    return request(this, 'next', value);
  }

  return(value: unknown): object {
    return request(this, 'return', value);
  }

  throw(value: unknown): object {
    return request(this, 'throw', value);
  }
}

export const ASYNC_GENERATOR_PROTOTYPE: object = Object.setPrototypeOf(
  AsyncGenerator.prototype,
  ASYNC_ITERATOR_PROTOTYPE,
);
Object.defineProperty(ASYNC_GENERATOR_PROTOTYPE, Symbol.toStringTag, { value: 'AsyncGenerator', configurable: true });

export function asyncGenerator(body: Steps, prototype: unknown): object {
  const generator = Object.create(isObject(prototype) ? prototype : ASYNC_GENERATOR_PROTOTYPE);
  drivers.set(generator, new Driver(body));
  return generator;
}
