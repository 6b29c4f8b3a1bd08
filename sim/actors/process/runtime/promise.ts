// ECMAScript's promises (ECMA-262, section 27.2), step for step, on the queue of the process that is running. Libraries
// share one queue among all their promises, or save jobs that the standard spends, and the order of a program's
// callbacks depends on those.
import { type Exports, HARMLESS_MARK } from './bundle.ts';
import { type Arrivals, act, arriveAt, isHarmless, watch } from './quiet.ts';
import { running } from './running.ts';

type Callback = (value: unknown) => unknown;
type Executor = (resolve: Callback, reject: Callback) => void;
type Class = new (executor: Executor) => object;

interface State {
  outcome: 'pending' | 'fulfilled' | 'rejected';
  value: unknown;
  /** Each queues its job when it is called. */
  reactions: (() => void)[];
  /** Called once, just before it gets its first reaction. */
  onAwaited?: () => void;
}

export interface Capability {
  readonly promise: object;
  readonly resolve: Callback;
  readonly reject: Callback;
}

const NativePromise = Promise;
const { apply } = Reflect;
const { toString: functionText } = Function.prototype;

/** Callbacks of this file's own that are being handed to `then`, and that nothing else can call. */
let handedOn: readonly unknown[] = [];

/** A bound or built-in function has no text, and may do anything. */
const tellsOfItself = (handler: unknown): boolean => apply(functionText, handler, []).includes(HARMLESS_MARK);

export const isObject = (value: unknown): value is Exports =>
  (typeof value === 'object' && value !== null) || typeof value === 'function';

/** What a `catch` has caught, unless the process is being stopped. */
export function caught(error: unknown): unknown {
  running().loop.alive();
  return error;
}

function settle(promise: object, outcome: State['outcome'], value: unknown): void {
  const state = stateOf(promise) as State;
  const { reactions } = state;
  state.outcome = outcome;
  state.value = value;
  state.reactions = [];
  // Where a chain forks, the order of its branches' jobs depends on what else the turn does.
  if (reactions.length > 1 || (outcome === 'rejected' && reactions.length === 0)) act();
  if (outcome === 'rejected') {
    const { loop } = running();
    loop.thrown(value);
    if (reactions.length === 0) loop.unhandled.set(promise, value);
  }
  for (const queue of reactions) queue();
}

function resolveWith(promise: object, value: unknown): void {
  let then: unknown;
  try {
    if (value === promise) throw new TypeError('Chaining cycle detected for promise #<Promise>');
    then = isObject(value) ? value.then : undefined;
  } catch (error) {
    settle(promise, 'rejected', caught(error));
    return;
  }
  if (then === NativePromise.prototype.then)
    running().loop.refuse('waits for a native promise, which Weft cannot schedule');
  if (typeof then !== 'function') settle(promise, 'fulfilled', value);
  else {
    act();
    running().loop.microtask(() => resolveBy(promise, then as Executor, value));
  }
}

/** The standard's callbacks have no names, and a function that passes through here gets none. */
const nameless = <TFunction>(callback: TFunction): TFunction => callback;

function resolveBy(promise: object, executor: Executor, receiver?: unknown): void {
  let isResolved = false;
  const resolve = nameless((value: unknown): void => {
    if (isResolved) return;
    isResolved = true;
    resolveWith(promise, value);
  });
  const reject = nameless((reason: unknown): void => {
    if (isResolved) return;
    isResolved = true;
    settle(promise, 'rejected', reason);
  });
  if (executor === OWN_THEN) handedOn = [resolve, reject];
  try {
    apply(executor, receiver, [resolve, reject]);
  } catch (error) {
    reject(caught(error));
  }
}

/** NewPromiseCapability. */
export function capabilityOf(Class: unknown): Capability {
  let resolve: Callback | undefined;
  let reject: Callback | undefined;
  const promise = new (Class as Class)((onValue, onReason) => {
    if (resolve !== undefined || reject !== undefined)
      throw new TypeError('Promise executor has already been invoked with non-undefined arguments');
    resolve = onValue;
    reject = onReason;
  });
  if (typeof resolve !== 'function' || typeof reject !== 'function')
    throw new TypeError('Promise resolve or reject function is not callable');
  return { promise, resolve, reject };
}

/** PromiseResolve. */
function promiseOf(Class: unknown, value: unknown): object {
  if (stateOf(value) && (value as object).constructor === Class) return value as object;
  const { promise, resolve } = capabilityOf(Class);
  resolve(value);
  return promise;
}

/** PerformPromiseThen, with handlers that do not throw. The job runs at the line that asked for it. */
function react(promise: object, onFulfilled: Callback, onRejected: Callback, isWatched: boolean): void {
  const { loop } = running();
  const { line } = loop;
  const state = stateOf(promise) as State;
  function queue(): void {
    if (!isWatched) act();
    loop.microtask(() => (state.outcome === 'fulfilled' ? onFulfilled : onRejected)(state.value), line);
  }
  act();
  if (state.outcome === 'rejected') loop.handled(promise);
  if (state.reactions.length === 0 && state.outcome === 'pending') state.onAwaited?.();
  if (state.outcome === 'pending') state.reactions.push(queue);
  else queue();
}

/** Await. It throws if the value's `constructor` cannot be read. */
export function wait(value: unknown, onFulfilled: Callback, onRejected: Callback, isWatched = false): void {
  react(promiseOf(Simulated, value), onFulfilled, onRejected, isWatched);
}

/** A promise whose executor runs only once something waits for it. */
export function lazyPromise<TValue>(start: (resolve: (value: TValue) => void) => void): Promise<TValue> {
  const { promise, resolve } = capabilityOf(Simulated);
  (stateOf(promise) as State).onAwaited = () => start(resolve);
  return promise as Promise<TValue>;
}

/** SpeciesConstructor. */
function speciesOf({ constructor: Class }: { constructor: unknown }): unknown {
  if (Class === undefined) return Simulated;
  if (!isObject(Class)) throw new TypeError('The .constructor property is not an object');
  const Species = Reflect.get(Class, Symbol.species) ?? Simulated;
  // This throws unless it is a constructor, and does not call it.
  if (Species !== Simulated) Reflect.construct(Object, [], Species);
  return Species;
}

/** Hands each of the values, as a promise, to `each`. What goes wrong on the way rejects the result. */
function combine(
  Class: unknown,
  values: Iterable<unknown>,
  each: (promise: PromiseLike<unknown>, result: Capability, keep: () => Callback) => void,
  finish?: (kept: unknown[], result: Capability) => unknown,
): object {
  const result = capabilityOf(Class);
  const kept: unknown[] = [];
  let missing = 1;
  let arrivals: Arrivals | undefined;
  const causes: number[] = [];
  const arrive = (): unknown => (--missing === 0 ? finish?.(kept, result) : undefined);
  /** Takes the next place among the results, and gives the function that fills it, once. */
  function keep(): Callback {
    const index = kept.push(undefined) - 1;
    let isKept = false;
    missing++;
    return (value) => {
      if (isKept) return undefined;
      isKept = true;
      kept[index] = value;
      if (Class !== Simulated) act();
      arrivals = arriveAt(arrivals, missing === 1);
      const { port } = running();
      causes.push(port.cause);
      if (missing === 1) port.noteGathered(causes);
      return arrive();
    };
  }
  try {
    const { resolve } = Class as { resolve: unknown };
    if (typeof resolve !== 'function') throw new TypeError('Promise resolve or reject function is not callable');
    for (const value of values) each(apply(resolve, Class, [value]), result, keep);
    arrive();
  } catch (error) {
    apply(result.reject, undefined, [caught(error)]);
  }
  return result.promise;
}

/** Gives back callbacks that only fill a place among a combinator's results. Which is called first makes no difference. */
function filling<TList extends Callback[]>(...callbacks: TList): TList {
  handedOn = callbacks;
  return callbacks;
}

const resolveAll = (kept: unknown[], { resolve }: Capability): unknown => resolve(kept);

/** The constructor of its base gives back what it is given, so that is what gets the private field. */
class Branded extends (function Given(promise: object): object {
  return promise;
} as unknown as new (
  promise: object,
) => object) {
  readonly #state: State = { outcome: 'pending', value: undefined, reactions: [] };

  static stateOf(value: unknown): State | undefined {
    return isObject(value) && #state in value ? value.#state : undefined;
  }
}

const { stateOf } = Branded;

// biome-ignore-start lint/complexity/noThisInStatic: a subclass makes promises of its own class
/** It extends null so that it makes its own objects, as the standard checks the executor before that. */
class Simulated extends null {
  constructor(executor: Executor) {
    if (typeof executor !== 'function') throw new TypeError(`Promise resolver ${typeof executor} is not a function`);
    const { prototype } = new.target;
    const promise = new Branded(Object.create(isObject(prototype) ? prototype : Simulated.prototype));
    resolveBy(promise, executor);
    // biome-ignore lint/correctness/noConstructorReturn: see above
    return promise as object as Simulated;
  }

  // biome-ignore lint/suspicious/noThenProperty: it is a promise
  then(onFulfilled: unknown, onRejected: unknown): object {
    if (!stateOf(this)) throw new TypeError('Method Promise.prototype.then called on incompatible receiver');
    const own = handedOn;
    handedOn = [];
    const Species = speciesOf(this);
    const { promise, resolve, reject } = capabilityOf(Species);
    const handling = (handler: unknown, pass: Callback): Callback => {
      if (typeof handler !== 'function') return pass;
      const isOwn = own.includes(handler);
      return (value) => {
        if (!watch.acts && !isOwn && !isHarmless(handler) && !tellsOfItself(handler)) act();
        let result: unknown;
        try {
          result = handler(value);
        } catch (error) {
          return reject(caught(error));
        }
        return resolve(result);
      };
    };
    react(this, handling(onFulfilled, resolve), handling(onRejected, reject), Species === Simulated);
    return promise;
  }

  catch(onRejected: unknown): object {
    return this.then(undefined, onRejected);
  }

  finally(onSettled: unknown): object {
    if (!isObject(this)) throw new TypeError('Promise.prototype.finally called on a non-object');
    const Species = speciesOf(this);
    if (typeof onSettled !== 'function') return this.then(onSettled, onSettled);
    const after = (): PromiseLike<unknown> => promiseOf(Species, onSettled()) as PromiseLike<unknown>;
    return this.then(
      (value: unknown) => after().then(() => value),
      (reason: unknown) =>
        after().then(() => {
          throw reason;
        }),
    );
  }

  static get [Symbol.species](): unknown {
    return this;
  }

  static resolve(value: unknown): object {
    if (!isObject(this)) throw new TypeError('PromiseResolve called on non-object');
    return promiseOf(this, value);
  }

  static reject(reason: unknown): object {
    const { promise, reject } = capabilityOf(this);
    reject(reason);
    return promise;
  }

  static race(values: Iterable<unknown>): object {
    return combine(this, values, (promise, { resolve, reject }) => promise.then(resolve, reject));
  }

  static all(values: Iterable<unknown>): object {
    return combine(this, values, (promise, { reject }, keep) => promise.then(...filling(keep()), reject), resolveAll);
  }

  static allSettled(values: Iterable<unknown>): object {
    const each = (promise: PromiseLike<unknown>, _: Capability, keep: () => Callback): void => {
      const fill = keep();
      promise.then(
        ...filling(
          (value: unknown) => fill({ status: 'fulfilled', value }),
          (reason: unknown) => fill({ status: 'rejected', reason }),
        ),
      );
    };
    return combine(this, values, each, resolveAll);
  }

  static any(values: Iterable<unknown>): object {
    const giveUp = (errors: unknown[], { reject }: Capability): unknown =>
      reject(new AggregateError(errors, 'All promises were rejected'));
    return combine(this, values, (promise, { resolve }, keep) => promise.then(resolve, ...filling(keep())), giveUp);
  }

  static withResolvers(): object {
    return capabilityOf(this);
  }

  static try(run: (...values: unknown[]) => unknown, ...values: unknown[]): object {
    return new this((resolve) => resolve(run(...values)));
  }
}
// biome-ignore-end lint/complexity/noThisInStatic: see above

const OWN_THEN: unknown = Simulated.prototype.then;

Object.setPrototypeOf(Simulated.prototype, Object.prototype);
Object.defineProperty(Simulated, 'name', { value: 'Promise' });
Object.defineProperty(Simulated.prototype, Symbol.toStringTag, { value: 'Promise', configurable: true });
// The language is that of the Node that runs Weft, as it is for every other built-in object.
for (const name of ['withResolvers', 'try']) if (!(name in NativePromise)) Reflect.deleteProperty(Simulated, name);

export const SimulatedPromise = Simulated as unknown as PromiseConstructor;
export const isPromise = (value: unknown): boolean => stateOf(value) !== undefined;
