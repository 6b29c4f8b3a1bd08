import type { Exports } from '../runtime/bundle.ts';
import { type Callable, callbackOf, pick, type Realm } from '../runtime/realm.ts';
import { refusing } from '../runtime/support.ts';
import { abortControllerClass, abortSignalClass, eventTargetClass } from './event-targets.ts';

/** The language's own values that hold no clock, no chance and no queue. All instances share them. */
export const INTRINSICS = `undefined NaN Infinity Object Function Array String Number Boolean Symbol BigInt RegExp JSON
  Reflect Proxy Map Set WeakMap WeakSet Error AggregateError EvalError RangeError ReferenceError SyntaxError TypeError
  URIError ArrayBuffer SharedArrayBuffer DataView Int8Array Uint8Array Uint8ClampedArray Int16Array Uint16Array
  Int32Array Uint32Array Float32Array Float64Array BigInt64Array BigUint64Array parseInt parseFloat isNaN isFinite
  encodeURI encodeURIComponent decodeURI decodeURIComponent escape unescape`.split(/\s+/);

const PURE = `Intl Iterator URL URLSearchParams TextEncoder TextDecoder Event CustomEvent DOMException`;
const PURE_FUNCTIONS = 'atob btoa structuredClone';
const TIMERS = 'setTimeout setInterval setImmediate clearTimeout clearInterval clearImmediate';
const REFUSED = `fetch WebSocket EventSource Request Response Blob File MessageChannel BroadcastChannel ReadableStream
  WritableStream TransformStream CompressionStream DecompressionStream TextEncoderStream TextDecoderStream`.split(
  /\s+/,
);

const host = globalThis as unknown as Exports;
// Taken now, as the kernel traps the clock while an actor runs.
const RealDate = Date;
const MATH = Object.fromEntries(Object.getOwnPropertyNames(Math).map((name) => [name, Math[name as keyof Math]]));

const SHARED: Exports = {
  ...pick(host, `${INTRINSICS.join(' ')} ${PURE}`),
  ...Object.fromEntries(PURE_FUNCTIONS.split(' ').map((name) => [name, (host[name] as Callable).bind(host)])),
  // When garbage is collected differs from run to run, so it never is.
  WeakRef: class {
    readonly deref: () => object;

    constructor(target: object) {
      this.deref = () => target;
    }
  },
  FinalizationRegistry: class {
    register(): void {}
    unregister(): void {}
  },
};

function dateClass({ port }: Realm): DateConstructor {
  const now = (): number => port.now();
  return new Proxy(RealDate, {
    construct: (target, values, Class) => Reflect.construct(target, values.length > 0 ? values : [now()], Class),
    apply: () => new RealDate(now()).toString(),
    get: (target, key) => (key === 'now' ? now : Reflect.get(target, key)),
  });
}

/** Compiling is the costly part, and its result has no state. */
const compiled = new WeakMap<object, WebAssembly.Module>();

function webAssembly(realm: Realm): object {
  function Module(bytes: BufferSource): WebAssembly.Module {
    const module = compiled.get(bytes) ?? new WebAssembly.Module(bytes);
    compiled.set(bytes, module);
    return module;
  }
  const later = <TValue>(make: () => TValue): Promise<TValue> => new realm.Promise((resolve) => resolve(make()));
  return Object.assign(Object.create(WebAssembly), {
    Module: Object.assign(Module, pick(WebAssembly.Module, 'prototype imports exports customSections')),
    compile: (bytes: BufferSource) => later(() => Module(bytes)),
    instantiate: (source: BufferSource | WebAssembly.Module, imports?: WebAssembly.Imports) =>
      later(() => {
        if (source instanceof WebAssembly.Module) return new WebAssembly.Instance(source, imports);
        const module = Module(source);
        return { module, instance: new WebAssembly.Instance(module, imports) };
      }),
    compileStreaming: undefined,
    instantiateStreaming: undefined,
  });
}

/** One instance's `globalThis`. */
export function globalsOf(realm: Realm): Exports {
  const { loop } = realm;
  const globals: Exports = {
    ...SHARED,
    ...pick(realm.require('timers'), TIMERS),
    ...Object.fromEntries(REFUSED.map((name) => [name, refusing(name)])),
    Promise: realm.Promise,
    Buffer: realm.Buffer,
    Date: dateClass(realm),
    Math: { ...MATH, random: realm.random },
    Atomics: Object.assign(Object.create(Atomics), {
      wait: refusing('Atomics.wait'),
      waitAsync: refusing('Atomics.waitAsync'),
    }),
    queueMicrotask: (callback: unknown) => loop.microtask(callbackOf(callback)),
  };
  const onDemand: Record<string, () => unknown> = {
    process: () => realm.require('process'),
    console: () => realm.require('console'),
    crypto: () => realm.require('crypto').webcrypto,
    performance: () => realm.require('perf_hooks').performance,
    WebAssembly: () => webAssembly(realm),
    EventTarget: () => eventTargetClass(realm),
    AbortController: () => abortControllerClass(realm),
    AbortSignal: () => abortSignalClass(realm),
  };
  for (const [name, make] of Object.entries(onDemand)) {
    const set = (value: unknown): unknown =>
      Object.defineProperty(globals, name, { value, writable: true, configurable: true })[name];
    Object.defineProperty(globals, name, { get: () => set(make()), set, configurable: true });
  }
  return Object.assign(globals, { globalThis: globals, global: globals });
}

/** A scope in which the names of the host's other globals mean nothing. */
export const HOST_HIDDEN: object = new Proxy(
  {},
  { has: (_, name) => name in host && name !== 'eval', get: () => undefined },
);
