// Async functions. The compiler leaves a generator in the place of each, and what is made of it here has the name,
// length and prototype of the function that was written.
import { ASYNC_GENERATOR_PROTOTYPE, asyncGenerator } from './async-generator.ts';
import { advance, type Effect, type Steps } from './async-iteration.ts';
import { ASYNC_MARKS } from './bundle.ts';
import { capabilityOf, caught, SimulatedPromise, wait } from './promise.ts';
import type { Callable } from './realm.ts';
import { running } from './running.ts';
import { isShared } from './shared.ts';

const { apply, defineProperty, setPrototypeOf } = Reflect;
const textOf = Function.prototype.call.bind(Function.prototype.toString) as (value: unknown) => string;
const FUNCTION_END = `${ASYNC_MARKS.function}}`;
const GENERATOR_END = `${ASYNC_MARKS.generator}}`;

const fixed = (value: unknown): PropertyDescriptor => ({ value, writable: false, configurable: true });

export const ASYNC_FUNCTION_PROTOTYPE: object = Object.create(Function.prototype, {
  [Symbol.toStringTag]: fixed('AsyncFunction'),
});
export const ASYNC_GENERATOR_FUNCTION_PROTOTYPE: object = Object.create(Function.prototype, {
  prototype: fixed(ASYNC_GENERATOR_PROTOTYPE),
  [Symbol.toStringTag]: fixed('AsyncGeneratorFunction'),
});
defineProperty(ASYNC_GENERATOR_PROTOTYPE, 'constructor', fixed(ASYNC_GENERATOR_FUNCTION_PROTOTYPE));

/** Goes on with a body that has just yielded `effect`, or else starts it. */
export function drive(body: Steps, effect?: Effect): Promise<unknown> {
  const { promise, resolve, reject } = capabilityOf(SimulatedPromise);
  const { loop } = running();
  const onValue = (value: unknown): void => resume('next', value);
  const onReason = (reason: unknown): void => resume('throw', reason);
  function follow({ value, isHarmless }: Effect): void {
    loop.awaits.set(promise, { line: loop.line, value });
    try {
      wait(value, onValue, onReason, isHarmless);
    } catch (error) {
      onReason(caught(error));
    }
  }
  function resume(method: 'next' | 'throw', sent: unknown): void {
    loop.awaits.delete(promise);
    let result: IteratorResult<unknown>;
    try {
      result = advance(body, method, sent);
    } catch (error) {
      reject(caught(error));
      return;
    }
    if (result.done) resolve(result.value);
    else follow(result.value as Effect);
  }
  if (effect) follow(effect);
  else onValue(undefined);
  return promise as Promise<unknown>;
}

function call(compiled: Callable, receiver: unknown, values: unknown[]): Promise<unknown> {
  let body: Steps;
  try {
    body = apply(compiled, receiver, values) as Steps;
  } catch (error) {
    const { promise, reject } = capabilityOf(SimulatedPromise);
    reject(caught(error));
    return promise as Promise<unknown>;
  }
  return drive(body);
}

const compiledTexts = new WeakMap<object, string>();

/** Anything but a marked generator is given back as it is. `lexical` is what an arrow's generator is called on. */
export function asyncFunction(compiled: unknown, name?: PropertyKey, lexical?: object): unknown {
  if (typeof compiled !== 'function') return compiled;
  const text = textOf(compiled);
  const isGenerator = text.endsWith(GENERATOR_END);
  if (!isGenerator && !text.endsWith(FUNCTION_END)) return compiled;
  const key = name ?? compiled.name;
  // As a method, it takes its name from its key and cannot be called with `new`.
  const wrapper: Callable = {
    [key](...values: unknown[]): unknown {
      if (isGenerator) return asyncGenerator(apply(compiled, this, values), wrapper.prototype);
      return call(compiled as Callable, lexical ?? this, values);
    },
  }[key as string];
  if (compiled.length > 0) defineProperty(wrapper, 'length', { value: compiled.length });
  setPrototypeOf(wrapper, isGenerator ? ASYNC_GENERATOR_FUNCTION_PROTOTYPE : ASYNC_FUNCTION_PROTOTYPE);
  if (isGenerator)
    defineProperty(wrapper, 'prototype', { value: Object.create(ASYNC_GENERATOR_PROTOTYPE), writable: true });
  compiledTexts.set(wrapper, text);
  return wrapper;
}

/**
 * `Function.prototype.toString`. Packages tell an async function by how its text begins, and read its parameters there.
 * They also tell a built-in from a polyfill: Dexie follows `await` through a transaction only if `then` is native.
 */
export function sourceOf(value: object): string {
  if (typeof value === 'function' && isShared(value)) return `function ${value.name}() { [native code] }`;
  const text = compiledTexts.get(value);
  return text === undefined ? textOf(value) : `async ${text.endsWith(GENERATOR_END) ? text : text.replace('*', '')}`;
}

/** Wraps the async methods of a class, a prototype or an object literal that has just been made. */
export function asyncMethods(owner: object): object {
  for (const key of Reflect.ownKeys(owner)) {
    const compiled = Reflect.getOwnPropertyDescriptor(owner, key)?.value;
    const value = asyncFunction(compiled);
    if (typeof value === 'function' && value !== compiled) defineProperty(owner, key, { value });
  }
  return owner;
}

const privateMethods = new WeakMap<object, unknown>();

export function privateAsync(compiled: object, name: string): unknown {
  if (!privateMethods.has(compiled)) privateMethods.set(compiled, asyncFunction(compiled, name));
  return privateMethods.get(compiled);
}
