// What the source of `node:stream` asks of Node's private modules. Whatever a later Node adds is refused by name.
import { ASYNC_ITERATOR_PROTOTYPE } from '../../runtime/async-iteration.ts';
import type { Exports } from '../../runtime/bundle.ts';
import { capabilityOf, SimulatedPromise } from '../../runtime/promise.ts';
import { type Callable, invalidType, nodeError, PROMISIFY } from '../../runtime/realm.ts';
import { running } from '../../runtime/running.ts';
import { refusing } from '../../runtime/support.ts';
import { checkSignal, onAbort } from '../events/module.ts';

/** An object that has every name. */
const lookingUp = (find: (name: string) => unknown): Exports => new Proxy({}, { get: (_, name) => find(String(name)) });

const OWNERS: Record<string, object> = {
  ...{ Array, ArrayBuffer, Boolean, Error, Function, JSON, Map, Math, Number, Object, Reflect, Set, String, Symbol },
  ...{ Uint8Array, WeakMap, TypedArray: Object.getPrototypeOf(Uint8Array), Promise: SimulatedPromise },
  AsyncIterator: { prototype: ASYNC_ITERATOR_PROTOTYPE },
};

const lowered = (name: string): string => name.charAt(0).toLowerCase() + name.slice(1);

/** Node spells `Array.prototype.push` as `ArrayPrototypePush`, which takes its receiver as a first argument. */
export const primordials: Exports = lookingUp((spelled) => {
  const name = spelled.replace(/^Safe/, '');
  const owner = Object.keys(OWNERS).findLast((one) => name.startsWith(one)) ?? '';
  const [, isMethod, member] = /^(Prototype)?(.*)/.exec(name.slice(owner.length)) as string[];
  const holder = (isMethod ? Reflect.get(OWNERS[owner] ?? {}, 'prototype') : OWNERS[owner]) ?? {};
  if (member === '') return holder;
  const key = [member, lowered(member), Reflect.get(Symbol, lowered(member.replace(/^Symbol/, '')))].find(
    (one) => one in holder,
  );
  if (key === undefined) return refusing(`Node's ${spelled}`);
  if (typeof holder[key] !== 'function') return holder[key];
  // Looked up at each call, or one process's change to a method would be kept for all.
  return (...values: unknown[]) => holder[key].apply(isMethod ? values.shift() : holder, values);
});

const MESSAGES: Record<string, string | undefined> = {
  ERR_INVALID_ARG_TYPE: 'The "%s" argument is of the wrong type',
  ERR_INVALID_ARG_VALUE: "The argument '%s' is invalid",
  ERR_METHOD_NOT_IMPLEMENTED: 'The %s method is not implemented',
  ERR_MULTIPLE_CALLBACK: 'Callback called multiple times',
  ERR_STREAM_ALREADY_FINISHED: 'Cannot call %s after a stream was finished',
  ERR_STREAM_CANNOT_PIPE: 'Cannot pipe, not readable',
  ERR_STREAM_DESTROYED: 'Cannot call %s after a stream was destroyed',
  ERR_STREAM_NULL_VALUES: 'May not write null values to stream',
  ERR_STREAM_PREMATURE_CLOSE: 'Premature close',
  ERR_STREAM_PUSH_AFTER_EOF: 'stream.push() after EOF',
  ERR_STREAM_UNABLE_TO_PIPE: 'Cannot pipe to a closed or destroyed stream',
  ERR_STREAM_UNSHIFT_AFTER_END_EVENT: 'stream.unshift() after end event',
  ERR_STREAM_WRITE_AFTER_END: 'write after end',
  ERR_UNKNOWN_ENCODING: 'Unknown encoding: %s',
};

function errorClass(code: string): unknown {
  const isOfType = /^ERR_(INVALID|MISSING|ILLEGAL|UNKNOWN|STREAM_NULL)/.test(code);
  const Class = code === 'ERR_OUT_OF_RANGE' ? RangeError : isOfType ? TypeError : Error;
  return function NodeError(subject: unknown): Error {
    return nodeError(
      Class,
      code,
      (MESSAGES[code] ?? `${code}: %s`).replace('%s', () => String(subject)),
    );
  };
}

class AbortError extends Error {
  code = 'ABORT_ERR';
  override name = 'AbortError';

  constructor(message = 'The operation was aborted', options?: ErrorOptions) {
    super(message, options);
  }
}

function aggregateTwoErrors(inner?: NodeJS.ErrnoException, outer?: NodeJS.ErrnoException): Error | undefined {
  if (!inner || !outer || inner === outer) return inner || outer;
  const errors = outer instanceof AggregateError ? outer.errors : [outer];
  return Object.assign(new AggregateError([...errors, inner], outer.message), { code: outer.code });
}

const validating =
  (type: string) =>
  (value: unknown, name: string): void => {
    if (typeof value !== type || value === null || Array.isArray(value))
      throw invalidType(name, `of type ${type}`, value);
  };

function validateInteger(value: number, name: string, least = Number.MIN_SAFE_INTEGER): void {
  validating('number')(value, name);
  if (!Number.isSafeInteger(value) || value < least)
    throw nodeError(RangeError, 'ERR_OUT_OF_RANGE', `The value of "${name}" is out of range.`);
}

function once(callback: Callable): Callable {
  let wasCalled = false;
  return function (this: unknown, ...values: unknown[]): unknown {
    if (wasCalled) return undefined;
    wasCalled = true;
    return callback.apply(this, values);
  };
}

/** A class of the process that is running when it is used. */
const ofProcess = (name: string): unknown =>
  new Proxy(class {}, {
    construct: () => Reflect.construct(running().globals[name] as Callable, []),
    get: (target, key) => Reflect.get(key === 'prototype' ? target : (running().globals[name] as object), key),
  });

/** AsyncLocalStorage is refused, so there is no context to carry. */
class AsyncResource {
  static bind = (callback: Callable): Callable => callback;

  runInAsyncScope(callback: Callable, receiver: unknown, ...values: unknown[]): unknown {
    return callback.apply(receiver, values);
  }
}

const INTERNALS: Record<string, Exports | undefined> = {
  async_hooks: { AsyncResource },
  'internal/abort_controller': { AbortController: ofProcess('AbortController'), AbortSignal: ofProcess('AbortSignal') },
  'internal/async_context_frame': { current: () => undefined },
  'internal/async_hooks': { enabledHooksExist: () => false },
  'internal/blob': { isBlob: () => false },
  'internal/buffer': {
    FastBuffer: function FastBuffer(bytes: ArrayBuffer, offset: number, length: number): Buffer {
      return running().Buffer.from(bytes, offset, length);
    },
  },
  'internal/errors': { AbortError, aggregateTwoErrors, codes: lookingUp(errorClass) },
  'internal/event_target': { kWeakHandler: Symbol('kWeak'), kResistStopPropagation: Symbol('kResistStopPropagation') },
  'internal/events/abort_listener': {
    addAbortListener: (signal: AbortSignal, listener: Callable) => ({ [Symbol.dispose]: onAbort(signal, listener) }),
  },
  'internal/options': { getOptionValue: () => false },
  'internal/util': {
    once,
    kEmptyObject: Object.freeze(Object.create(null)),
    SymbolDispose: Symbol.dispose,
    SymbolAsyncDispose: Symbol.asyncDispose,
    promisify: { custom: PROMISIFY },
    createDeferredPromise: () => capabilityOf(SimulatedPromise),
    deprecate: (original: Callable) => original,
    assignFunctionName: (_: unknown, original: Callable) => original,
  },
  'internal/util/debuglog': { debuglog: () => () => {} },
  'internal/util/types': {
    isArrayBufferView: ArrayBuffer.isView,
    isUint8Array: (value: unknown) => value instanceof Uint8Array,
  },
  'internal/validators': {
    validateAbortSignal: checkSignal,
    validateBoolean: validating('boolean'),
    validateFunction: validating('function'),
    validateObject: validating('object'),
    validateInteger,
  },
};

export const internal = (name: string): Exports =>
  lookingUp((member) => INTERNALS[name]?.[member] ?? refusing(`Node's ${name}.${member}`));
