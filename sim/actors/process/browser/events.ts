// The DOM's event targets, for a tab's objects. Node's EventTarget will not do: its events do not bubble, and it runs no
// microtasks between two listeners, on which the life of an IndexedDB transaction depends.
import type { Callable } from '../runtime/realm.ts';
import { running } from '../runtime/running.ts';

interface Listener {
  readonly type: string;
  readonly callback: EventListenerOrEventListenerObject;
  readonly capture: boolean;
  readonly once: boolean;
}

/** The method that is called whenever a target gains or loses a listener. */
export const LISTENERS_CHANGED: unique symbol = Symbol('listeners changed');

const listeners = new WeakMap<object, Listener[]>();
const handlers = new WeakMap<object, Record<string, Callable | null>>();

const listenersOf = (target: object): Listener[] => listeners.get(target) ?? [];
const captures = (options: unknown): boolean =>
  Boolean(Object(options) === options ? Object(options).capture : options);

export const hasListener = (target: object, wanted: string): boolean =>
  listenersOf(target).some(({ type }) => type === wanted);

function show(event: Event, fields: object): void {
  for (const [name, value] of Object.entries(fields)) Object.defineProperty(event, name, { value, configurable: true });
}

/** `path` is the target, and then those that the event bubbles up to. Gives whether a listener has thrown. */
function dispatch(event: Event, path: readonly Target[], run: (call: () => void) => void): boolean {
  let [isStopped, hasThrown] = [false, false];
  const stopImmediatePropagation = (): void => {
    isStopped = true;
    event.stopPropagation();
  };
  show(event, { target: path[0], srcElement: path[0], stopImmediatePropagation });
  const down = path.toReversed().map((target) => ({ target, capture: true }));
  const up = (event.bubbles ? path : [path[0]]).map((target) => ({ target, capture: false }));
  for (const { target, capture } of [...down, ...up]) {
    if (event.cancelBubble) break;
    show(event, { currentTarget: target, eventPhase: target === path[0] ? 2 : capture ? 1 : 3 });
    for (const listener of listenersOf(target)) {
      const { type, callback, once } = listener;
      if (isStopped || type !== event.type || listener.capture !== capture) continue;
      if (!listenersOf(target).includes(listener)) continue;
      if (once) Target.prototype.removeEventListener.call(target, type, callback, capture);
      run(() => {
        try {
          if (typeof callback === 'function') callback.call(target, event);
          else callback.handleEvent(event);
        } catch (error) {
          hasThrown = true;
          throw error;
        }
      });
    }
  }
  show(event, { currentTarget: null, eventPhase: 0 });
  return hasThrown;
}

/** Dispatches an event from the loop, so that each listener is followed by its microtasks. Gives whether one has thrown. */
export const fire = (event: Event, ...path: Target[]): boolean =>
  dispatch(event, path, (call) => running().loop.callback(call));

export class Target {
  declare [LISTENERS_CHANGED]?: () => void;

  addEventListener(
    type: string,
    callback: Listener['callback'] | null,
    options?: AddEventListenerOptions | boolean,
  ): void {
    const { once, signal } = Object(options) as AddEventListenerOptions;
    const capture = captures(options);
    const isKnown = listenersOf(this).some(
      (one) => one.type === type && one.callback === callback && one.capture === capture,
    );
    if (!callback || isKnown || signal?.aborted) return;
    listeners.set(this, [...listenersOf(this), { type, callback, capture, once: Boolean(once) }]);
    signal?.addEventListener('abort', () => this.removeEventListener(type, callback, capture));
    this[LISTENERS_CHANGED]?.();
  }

  removeEventListener(
    type: string,
    callback: Listener['callback'] | null,
    options?: EventListenerOptions | boolean,
  ): void {
    const capture = captures(options);
    const others = listenersOf(this).filter(
      (one) => one.type !== type || one.callback !== callback || one.capture !== capture,
    );
    listeners.set(this, others);
    this[LISTENERS_CHANGED]?.();
  }

  dispatchEvent(event: Event): boolean {
    const { loop } = running();
    dispatch(event, [this], (call) => {
      try {
        call();
      } catch (error) {
        loop.alive();
        loop.nextTick(() => {
          throw error;
        });
      }
    });
    return !event.defaultPrevented;
  }
}

function callHandler(this: Target, event: Event): void {
  if (handlers.get(this)?.[event.type]?.call(this, event) === false) event.preventDefault();
}

/** The properties such as `onerror`, for event types with spaces between them. `onSet` is called once one is set. */
export function handlerProperties<TTarget extends Target>(
  types: string,
  onSet?: (target: TTarget) => void,
): PropertyDescriptorMap {
  const property = (type: string): PropertyDescriptor => ({
    configurable: true,
    get(this: TTarget) {
      return handlers.get(this)?.[type] ?? null;
    },
    set(this: TTarget, given: unknown) {
      const handler = typeof given === 'function' ? (given as Callable) : null;
      handlers.set(this, { ...handlers.get(this), [type]: handler });
      Target.prototype[handler ? 'addEventListener' : 'removeEventListener'].call(this, type, callHandler);
      if (handler) onSet?.(this);
    },
  });
  return Object.fromEntries(types.split(' ').map((type) => [`on${type}`, property(type)]));
}

/** Gives one of the browser's classes its handler properties, and the name that its instances show. */
export function declare<TTarget extends Target>(Class: { name: string; prototype: TTarget }, types: string): void {
  const tag = { value: Class.name, configurable: true };
  Object.defineProperties(Class.prototype, { ...handlerProperties(types), [Symbol.toStringTag]: tag });
}
