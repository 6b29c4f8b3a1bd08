// `node:events`: the class, and the functions that wait for events on an emitter or an EventTarget.
import { ASYNC_ITERATOR_PROTOTYPE } from '../../runtime/async-iteration.ts';
import type { Exports } from '../../runtime/bundle.ts';
import { changing } from '../../runtime/helpers.ts';
import { abortError, type Callable, invalidType, nodeError } from '../../runtime/realm.ts';
import { running } from '../../runtime/running.ts';
import { unsupported } from '../../runtime/support.ts';
import { checkListener, countOf, ERROR_MONITOR, EventEmitter, REJECTION } from './emitter.ts';

type Source = NodeJS.EventEmitter | EventTarget;
type Result = IteratorResult<unknown>;

interface OnOptions {
  signal?: AbortSignal;
  close?: readonly string[];
  highWaterMark?: number;
  lowWaterMark?: number;
  highWatermark?: number;
  lowWatermark?: number;
}

const isEmitter = (source: Source): source is NodeJS.EventEmitter => typeof Reflect.get(source, 'on') === 'function';

/** Gives the function that takes the listener off again. */
function listen(source: Source, name: string, listener: Callable, how: 'on' | 'once' = 'on'): () => void {
  if (isEmitter(source)) {
    source[how](name, listener);
    return () => void source.removeListener(name, listener);
  }
  if (typeof source.addEventListener !== 'function')
    throw invalidType('emitter', 'an instance of EventEmitter', source);
  source.addEventListener(name, listener, { once: how === 'once' });
  return () => source.removeEventListener(name, listener);
}

export function checkSignal(signal: unknown, name = 'options.signal'): void {
  if (signal !== undefined && !(typeof signal === 'object' && signal !== null && 'aborted' in signal)) {
    throw invalidType(name, 'an instance of AbortSignal', signal);
  }
}

function once(source: Source, name: string, options?: { signal?: AbortSignal }): Promise<unknown> {
  const { Promise: Promises } = running();
  // Node's is an async function that returns a promise, which takes as many microtasks as these two do.
  return new Promises((adopt) => {
    const signal = options?.signal;
    checkSignal(signal);
    if (signal?.aborted) throw abortError(signal);
    const waiting = new Promises((resolve, reject) => {
      const stops: (() => void)[] = [];
      const settleOn = (from: Source, event: string, settle: Callable): void => {
        const listener = (...values: unknown[]): void => {
          for (const stop of stops) stop();
          settle(...values);
        };
        stops.push(listen(from, event, listener, 'once'));
      };
      settleOn(source, name, (...values) => resolve(values));
      if (name !== 'error' && isEmitter(source)) settleOn(source, 'error', reject);
      if (signal) settleOn(signal, 'abort', () => reject(abortError(signal)));
    });
    adopt(waiting);
  });
}

function markOf(name: string, mark: unknown): number {
  if (typeof mark !== 'number') throw invalidType(name, 'of type number', mark);
  if (Number.isSafeInteger(mark) && mark >= 1) return mark;
  throw nodeError(RangeError, 'ERR_OUT_OF_RANGE', `The value of "${name}" is out of range. Received ${mark}`);
}

/** `events.on`. `itemOf` makes what is yielded of an event's arguments. */
export function eventIterator(
  source: Source,
  name: string,
  options: OnOptions,
  itemOf: Callable,
): AsyncIterator<unknown> {
  const { Promise: Promises } = running();
  const { signal } = options;
  checkSignal(signal);
  if (signal?.aborted) throw abortError(signal);
  const high = markOf(
    'options.highWaterMark',
    options.highWaterMark ?? options.highWatermark ?? Number.MAX_SAFE_INTEGER,
  );
  const low = markOf('options.lowWaterMark', options.lowWaterMark ?? options.lowWatermark ?? 1);
  const flow = source as NodeJS.ReadableStream;
  const items: unknown[] = [];
  const readers: { resolve(result: Result): void; reject(error: unknown): void }[] = [];
  let failure: unknown;
  let isPaused = false;
  let isOver = false;

  function arrive(...values: unknown[]): void {
    const value = itemOf(...values);
    if (readers.length > 0) return void readers.shift()?.resolve({ value, done: false });
    if (!isPaused && items.length >= high) {
      isPaused = true;
      flow.pause();
    }
    items.push(value);
  }
  function close(): Promise<Result> {
    for (const stop of stops.splice(0).reverse()) stop();
    isOver = true;
    const done: Result = { value: undefined, done: true };
    for (const reader of readers.splice(0)) reader.resolve(done);
    return Promises.resolve(done);
  }
  function fail(error: unknown): void {
    if (readers.length > 0) readers.shift()?.reject(error);
    else failure = error;
    close();
  }
  const stops = [listen(source, name, arrive)];
  if (name !== 'error' && isEmitter(source)) stops.push(listen(source, 'error', fail));
  for (const event of options.close ?? []) stops.push(listen(source, event, close));
  if (signal) stops.push(listen(signal, 'abort', () => fail(abortError(signal))));

  return Object.assign(Object.create(ASYNC_ITERATOR_PROTOTYPE), {
    next(): Promise<Result> {
      if (items.length > 0) {
        const value = items.shift();
        if (isPaused && items.length < low) {
          flow.resume();
          isPaused = false;
        }
        return Promises.resolve({ value, done: false });
      }
      const error = failure;
      failure = undefined;
      if (error) return Promises.reject(error);
      return isOver ? close() : new Promises((resolve, reject) => readers.push({ resolve, reject }));
    },
    return: close,
    throw(error: unknown): void {
      if (!(error instanceof Error)) throw invalidType('EventEmitter.AsyncIterator', 'an instance of Error', error);
      fail(error);
    },
  });
}

/** Gives the function that takes the listener off again. */
export function onAbort(signal: AbortSignal, listener: Callable): () => void {
  checkSignal(signal ?? null, 'signal');
  checkListener(listener);
  if (!signal.aborted) return listen(signal, 'abort', listener, 'once');
  running().loop.microtask(() => listener());
  return () => {};
}

const emitterOnly = (name: string, source: Source): NodeJS.EventEmitter =>
  isEmitter(source) ? source : unsupported(`events.${name} on what is not an EventEmitter`, 'calls');

export const events = (): Exports =>
  Object.assign(EventEmitter as object, {
    EventEmitter,
    errorMonitor: ERROR_MONITOR,
    captureRejectionSymbol: REJECTION,
    once,
    on: (source: Source, name: string, options: OnOptions = {}) =>
      eventIterator(source, name, options, (...values) => values),
    addAbortListener: (signal: AbortSignal, listener: Callable) => ({ [Symbol.dispose]: onAbort(signal, listener) }),
    listenerCount: (emitter: NodeJS.EventEmitter, name: string) => emitter.listenerCount(name),
    getEventListeners: (source: Source, name: string) => emitterOnly('getEventListeners', source).listeners(name),
    getMaxListeners: (source: Source) => emitterOnly('getMaxListeners', source).getMaxListeners(),
    setMaxListeners(count: unknown = EventEmitter.defaultMaxListeners, ...sources: Source[]): void {
      const limit = countOf('setMaxListeners', count);
      if (sources.length === 0) changing(EventEmitter).defaultMaxListeners = limit;
      // An EventTarget's limit decides only when a warning is printed.
      for (const source of sources) if (!(source instanceof EventTarget)) source.setMaxListeners(limit);
    },
  });
