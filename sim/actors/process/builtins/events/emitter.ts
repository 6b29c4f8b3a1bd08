// Node 20's EventEmitter. Streams and packages read `_events`, so it has Node's layout: by name, a listener or a list.
import { changing } from '../../runtime/helpers.ts';
import { type Callable, invalidType, nodeError } from '../../runtime/realm.ts';
import { running } from '../../runtime/running.ts';

type Name = string | symbol;
type Listener = Callable & { listener?: Callable };
type Listeners = Listener[] & { warned?: boolean };

export const ERROR_MONITOR = Symbol('events.errorMonitor');
export const REJECTION = Symbol.for('nodejs.rejection');
const CAPTURES = Symbol('kCapture');

export interface Emitter extends NodeJS.EventEmitter {
  _events?: Record<Name, Listener | Listeners | undefined>;
  _eventsCount: number;
  _maxListeners?: number;
  [CAPTURES]: boolean;
}

export function countOf(name: string, count: unknown): number {
  if (typeof count !== 'number') throw invalidType(name, 'of type number', count);
  if (count >= 0) return count;
  throw nodeError(
    RangeError,
    'ERR_OUT_OF_RANGE',
    `The value of "${name}" is out of range. It must be >= 0. Received ${count}`,
  );
}

export function checkListener(listener: unknown): void {
  if (typeof listener !== 'function') throw invalidType('listener', 'of type function', listener);
}

function booleanOf(name: string, value: unknown): boolean {
  if (typeof value !== 'boolean') throw invalidType(name, 'of type boolean', value);
  return value;
}

/** A function and not a class, as older packages apply it to objects of their own. */
export function EventEmitter(this: Emitter, options?: { captureRejections?: boolean }): void {
  EventEmitter.init.call(this, options);
}

EventEmitter.defaultMaxListeners = 10;
EventEmitter.captureRejections = false;
EventEmitter.init = function init(this: Emitter, options?: { captureRejections?: boolean }): void {
  if (this._events === undefined || this._events === Object.getPrototypeOf(this)._events) forgetAll(this);
  this._maxListeners ||= undefined;
  this[CAPTURES] = booleanOf('options.captureRejections', options?.captureRejections || EventEmitter.captureRejections);
};

function forgetAll(emitter: Emitter): void {
  emitter._events = Object.create(null);
  emitter._eventsCount = 0;
}

function listOf({ _events }: Emitter, name: Name): Listener[] {
  const found = _events?.[name] ?? [];
  return typeof found === 'function' ? [found] : found.slice();
}

function store(emitter: Emitter, name: Name, list: Listeners): void {
  const events = emitter._events as NonNullable<Emitter['_events']>;
  const before = events[name];
  emitter._eventsCount += Number(list.length > 0) - Number(before !== undefined);
  if (before && 'warned' in before) list.warned = true;
  if (list.length === 0) delete events[name];
  else events[name] = list.length === 1 ? list[0] : list;
}

function add(emitter: Emitter, name: Name, listener: Listener, end: 'push' | 'unshift'): Emitter {
  checkListener(listener);
  if (emitter._events === undefined) forgetAll(emitter);
  if (emitter._events?.newListener) emitter.emit('newListener', name, listener.listener ?? listener);
  const list: Listeners = listOf(emitter, name);
  list[end](listener);
  store(emitter, name, list);
  const limit = emitter._maxListeners ?? EventEmitter.defaultMaxListeners;
  if (limit > 0 && list.length > limit && !list.warned) {
    list.warned = true;
    const warning = new Error(
      `Possible EventEmitter memory leak detected. ${list.length} ${String(name)} listeners added.`,
    );
    const details = { name: 'MaxListenersExceededWarning', emitter, type: name, count: list.length };
    running().require<NodeJS.Process>('process').emitWarning(Object.assign(warning, details));
  }
  return emitter;
}

function firingOnce(emitter: Emitter, name: Name, listener: Callable): Listener {
  checkListener(listener);
  let hasFired = false;
  const wrapper = (...values: unknown[]): unknown => {
    if (hasFired) return undefined;
    emitter.removeListener(name, wrapper);
    hasFired = true;
    return listener.apply(emitter, values);
  };
  return Object.assign(wrapper, { listener });
}

function captureRejection(
  emitter: Emitter,
  result: Partial<PromiseLike<unknown>>,
  name: Name,
  values: unknown[],
): void {
  function report(error: unknown): void {
    const handler: unknown = Reflect.get(emitter, REJECTION);
    if (typeof handler === 'function') return void handler.call(emitter, error, name, ...values);
    // An error listener that rejects must not be called with its own rejection.
    emitter[CAPTURES] = false;
    try {
      emitter.emit('error', error);
    } finally {
      emitter[CAPTURES] = true;
    }
  }
  try {
    const { then } = result;
    if (typeof then === 'function')
      then.call(result, undefined, (error) => running().loop.nextTick(() => report(error)));
  } catch (error) {
    emitter.emit('error', error);
  }
}

function unhandled(error: unknown): Error {
  if (error instanceof Error) return error;
  const shown = running().require<Record<string, Callable>>('util').inspect(error);
  return Object.assign(nodeError(Error, 'ERR_UNHANDLED_ERROR', `Unhandled error. (${shown})`), { context: error });
}

const methods: Record<Name, Callable> & ThisType<Emitter> = {
  setMaxListeners(count: unknown) {
    // Programs call this on the prototype too.
    changing(this)._maxListeners = countOf('setMaxListeners', count);
    return this;
  },
  getMaxListeners() {
    return this._maxListeners ?? EventEmitter.defaultMaxListeners;
  },
  emit(name: Name, ...values: unknown[]) {
    if (name === 'error' && this._events?.[ERROR_MONITOR]) this.emit(ERROR_MONITOR, ...values);
    const listeners = listOf(this, name);
    if (name === 'error' && listeners.length === 0) throw unhandled(values[0]);
    for (const listener of listeners) {
      const result = listener.apply(this, values);
      if (this[CAPTURES] && result !== undefined && result !== null) captureRejection(this, result, name, values);
    }
    return listeners.length > 0;
  },
  addListener(name: Name, listener: Listener) {
    return add(this, name, listener, 'push');
  },
  prependListener(name: Name, listener: Listener) {
    return add(this, name, listener, 'unshift');
  },
  once(name: Name, listener: Callable) {
    this.on(name, firingOnce(this, name, listener));
    return this;
  },
  prependOnceListener(name: Name, listener: Callable) {
    this.prependListener(name, firingOnce(this, name, listener));
    return this;
  },
  removeListener(name: Name, listener: Callable) {
    checkListener(listener);
    const list = listOf(this, name);
    const index = list.findLastIndex((one) => one === listener || one.listener === listener);
    if (index < 0) return this;
    const [removed] = list.splice(index, 1);
    store(this, name, list);
    // Node unwraps a `once` listener here only if it was the last one of its event.
    const reported = list.length === 0 ? (removed.listener ?? listener) : listener;
    if (this._events?.removeListener) this.emit('removeListener', name, reported);
    return this;
  },
  removeAllListeners(...given: Name[]) {
    if (!this._events) return this;
    const [name] = given;
    if (given.length === 0) {
      const others = Reflect.ownKeys(this._events).filter((one) => one !== 'removeListener');
      if (this._events.removeListener) for (const one of [...others, 'removeListener']) this.removeAllListeners(one);
      forgetAll(this);
    } else if (!this._events.removeListener) store(this, name, []);
    else for (const listener of listOf(this, name).reverse()) this.removeListener(name, listener);
    return this;
  },
  listeners(name: Name) {
    return listOf(this, name).map((one) => one.listener ?? one);
  },
  rawListeners(name: Name) {
    return listOf(this, name);
  },
  listenerCount(name: Name, listener?: Callable) {
    return listOf(this, name).filter((one) => !listener || one === listener || one.listener === listener).length;
  },
  eventNames() {
    return this._eventsCount > 0 ? Reflect.ownKeys(this._events ?? {}) : [];
  },
};

Object.assign(EventEmitter.prototype, { _events: undefined, _eventsCount: 0, _maxListeners: undefined }, methods, {
  on: methods.addListener,
  off: methods.removeListener,
});
