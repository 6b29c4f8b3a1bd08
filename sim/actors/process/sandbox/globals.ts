// A process's `globalThis`. Each has its own, but most of the values in it are made once and shared.
import { BroadcastChannel, MessageChannel, MessageEvent, MessagePort } from '../browser/channels.ts';
import { TAB_GLOBALS, WINDOW_EVENTS } from '../browser/window.ts';
import { fetch } from '../builtins/network/fetch.ts';
import { Request, Response } from '../builtins/network/fetch-messages.ts';
import { Headers } from '../builtins/network/headers.ts';
import { ASYNC_FUNCTION_PROTOTYPE, ASYNC_GENERATOR_FUNCTION_PROTOTYPE } from '../runtime/async-function.ts';
import { type Exports, INTRINSICS } from '../runtime/bundle.ts';
import { SimulatedFunction } from '../runtime/function-constructors.ts';
import { SimulatedPromise } from '../runtime/promise.ts';
import { type Callable, callbackOf, pick, type Realm } from '../runtime/realm.ts';
import { running } from '../runtime/running.ts';
import { share } from '../runtime/shared.ts';
import { refusing, unsupported } from '../runtime/support.ts';
import { abortControllerClass, abortSignalClass, eventTargetClass } from './event-targets.ts';
import { webAssembly } from './web-assembly.ts';

const PURE = `Iterator SharedArrayBuffer Float16Array SuppressedError DisposableStack URL URLSearchParams URLPattern
  TextEncoder TextDecoder Event CustomEvent DOMException`;
const PURE_FUNCTIONS = 'atob btoa structuredClone';
const TIMERS = 'setTimeout setInterval setImmediate clearTimeout clearInterval clearImmediate';
/** The rest of Node 20's globals. */
const REFUSED = `eval FormData Blob File
  Crypto CryptoKey SubtleCrypto Performance PerformanceEntry PerformanceMark PerformanceMeasure
  PerformanceObserver PerformanceObserverEntryList PerformanceResourceTiming ReadableStream ReadableStreamDefaultReader
  ReadableStreamBYOBReader ReadableStreamBYOBRequest ReadableByteStreamController ReadableStreamDefaultController
  WritableStream WritableStreamDefaultController WritableStreamDefaultWriter TransformStream
  TransformStreamDefaultController ByteLengthQueuingStrategy CountQueuingStrategy CompressionStream DecompressionStream
  TextEncoderStream TextDecoderStream`;

const host = globalThis as unknown as Exports;
// Taken now, as a test may put a fake in its place.
const RealDate = Date;

const hidden = (value: unknown): PropertyDescriptor => ({ value, writable: true, configurable: true });
const each = <TValue>(names: string, make: (name: string) => TValue): Record<string, TValue> =>
  Object.fromEntries(names.split(/\s+/).map((name) => [name, make(name)]));

/** Gives `copy` the properties of `original`, with some of them replaced. */
function like<TCopy extends object>(original: object, copy: TCopy, replaced: Exports): TCopy {
  Object.defineProperties(copy, Object.getOwnPropertyDescriptors(original));
  return Object.assign(copy, replaced);
}

export const SimulatedDate: Callable = like(
  RealDate,
  function (...values: unknown[]): unknown {
    if (!new.target) return new RealDate(running().port.now()).toString();
    return Reflect.construct(RealDate, values.length > 0 ? values : [running().port.now()], new.target);
  },
  { now: () => running().port.now() },
);

/** Given no date, a format would read the host's clock. */
function DateTimeFormat(...values: Parameters<typeof Intl.DateTimeFormat>): Intl.DateTimeFormat {
  const formatter = new Intl.DateTimeFormat(...values);
  for (const name of ['format', 'formatToParts'] as const) {
    const original = formatter[name].bind(formatter);
    Object.defineProperty(
      formatter,
      name,
      hidden((date: Date | number = running().port.now()) => original(date)),
    );
  }
  return formatter;
}

const SHARED: Exports = share({
  ...pick(host, PURE),
  ...each(PURE_FUNCTIONS, (name) => (host[name] as Callable).bind(host)),
  ...each(REFUSED, refusing),
  fetch,
  Request,
  Response,
  Headers,
  BroadcastChannel,
  MessageChannel,
  MessageEvent,
  MessagePort,
  Function: SimulatedFunction,
  Promise: SimulatedPromise,
  Date: SimulatedDate,
  Math: like(Math, {}, { random: () => running().chance.fraction() }),
  Intl: like(Intl, {}, { DateTimeFormat: like(Intl.DateTimeFormat, DateTimeFormat, {}) }),
  Atomics: like(Atomics, {}, { wait: refusing('Atomics.wait'), waitAsync: refusing('Atomics.waitAsync') }),
  WebAssembly: like(WebAssembly, {}, webAssembly),
  queueMicrotask: (callback: unknown) => running().loop.microtask(callbackOf(callback)),
  // The language lets garbage stay for ever, and here it does, as when it is collected differs from run to run.
  WeakRef: class {
    readonly #target: object;

    constructor(target: object) {
      this.#target = target;
    }

    deref(): object {
      return this.#target;
    }
  },
  FinalizationRegistry: class extends FinalizationRegistry<unknown> {
    constructor() {
      super(() => {});
    }
  },
});

// The built-in objects that no global leads to.
share([
  [].values(),
  new Map().values(),
  new Set().values(),
  ''[Symbol.iterator](),
  ''.matchAll(/(?:)/g),
  function* () {},
]);
share([ASYNC_FUNCTION_PROTOTYPE, ASYNC_GENERATOR_FUNCTION_PROTOTYPE, EventTarget, AbortController, AbortSignal]);

/** Made when an instance first reads them. */
const ON_DEMAND: Record<string, (realm: Realm) => unknown> = {
  ...each(TIMERS, (name) => (realm: Realm) => realm.require('timers')[name]),
  Buffer: (realm) => realm.Buffer,
  process: (realm) => realm.require('process'),
  console: (realm) => realm.require('console'),
  crypto: (realm) => realm.require('crypto').webcrypto,
  performance: (realm) => realm.require('perf_hooks').performance,
  EventTarget: eventTargetClass,
  AbortController: abortControllerClass,
  AbortSignal: abortSignalClass,
};

function onDemand(name: string, makers: typeof ON_DEMAND): PropertyDescriptor {
  const set = (value: unknown): unknown => Object.defineProperty(running().globals, name, hidden(value))[name];
  return { get: () => set(makers[name](running())), set, configurable: true };
}

/** Compiled code does not look these up, so it would miss a change. */
function intrinsic(name: string): PropertyDescriptor {
  const value = share(host[name]);
  const set = (other: unknown): unknown => Object.is(other, value) || unsupported(`the global ${name}`, 'replaces');
  return { get: () => value, set };
}

const PROPERTIES: PropertyDescriptorMap = {
  ...each([...INTRINSICS].join(' '), intrinsic),
  ...each(Object.keys(SHARED).join(' '), (name) => hidden(SHARED[name])),
  ...each(Object.keys(ON_DEMAND).join(' '), (name) => onDemand(name, ON_DEMAND)),
  [Symbol.toStringTag]: { value: 'global', configurable: true },
};

const TAB_PROPERTIES: PropertyDescriptorMap = {
  ...PROPERTIES,
  ...each(Object.keys(TAB_GLOBALS).join(' '), (name) => onDemand(name, TAB_GLOBALS)),
  ...WINDOW_EVENTS,
};

export function newGlobals(isTab?: boolean): Exports {
  const globals = Object.create(Object.prototype, isTab ? TAB_PROPERTIES : PROPERTIES);
  return Object.defineProperties(globals, { globalThis: hidden(globals), global: hidden(globals) });
}
