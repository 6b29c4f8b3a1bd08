// The host catches what an event listener throws, and reports it as its own. Here it is the process's uncaught error.
import { changing } from '../runtime/helpers.ts';
import type { Callable, Realm } from '../runtime/realm.ts';

type Listener = EventListenerOrEventListenerObject;

/** Each class is a proxy for the host's, which all instances share. */
const NOTICING: Pick<ProxyHandler<object>, 'defineProperty' | 'deleteProperty'> = {
  defineProperty: (target, key, descriptor) => Reflect.defineProperty(changing(target), key, descriptor),
  deleteProperty: (target, key) => Reflect.deleteProperty(changing(target), key),
};

function guarded<TTarget extends EventTarget>({ loop }: Realm, target: TTarget): TTarget {
  const guards = new WeakMap<Listener, EventListener>();
  function guardOf(listener: Listener): Listener {
    if (Object(listener) !== listener) return listener;
    const guard: EventListener =
      guards.get(listener) ??
      ((event) => {
        try {
          loop.alive();
          if (typeof listener === 'function') listener.call(target, event);
          else listener.handleEvent(event);
        } catch (error) {
          loop.thrown(error);
          loop.nextTick(() => {
            throw error;
          });
        }
      });
    guards.set(listener, guard);
    return guard;
  }
  for (const name of ['addEventListener', 'removeEventListener'] as const) {
    const method = target[name].bind(target);
    const value = (type: string, listener: Listener, options?: object): void =>
      method(type, guardOf(listener), options);
    Object.defineProperty(target, name, { value, writable: true, configurable: true });
  }
  return target;
}

function guardedSignal(realm: Realm, signal: AbortSignal): AbortSignal {
  let handler: Callable | null = null;
  const listener = (event: Event): unknown => handler?.call(signal, event);
  return Object.defineProperty(guarded(realm, signal), 'onabort', {
    get: () => handler,
    set(given: Callable | null): void {
      handler = given;
      signal.addEventListener('abort', listener);
    },
  });
}

export const eventTargetClass = (realm: Realm): typeof EventTarget =>
  new Proxy<typeof EventTarget>(EventTarget, {
    ...NOTICING,
    construct: (...given) => guarded(realm, Reflect.construct(...given)),
  });

export const abortControllerClass = (realm: Realm): typeof AbortController =>
  new Proxy<typeof AbortController>(AbortController, {
    ...NOTICING,
    construct(...given): AbortController {
      const controller: AbortController = Reflect.construct(...given);
      guardedSignal(realm, controller.signal);
      return controller;
    },
  });

export function abortSignalClass(realm: Realm): typeof AbortSignal {
  const own = {
    any: (signals: AbortSignal[]) => guardedSignal(realm, AbortSignal.any(signals)),
    timeout(delay: number): AbortSignal {
      const controller = new AbortController();
      const reason = new DOMException('The operation was aborted due to timeout', 'TimeoutError');
      const { setTimeout } = realm.require<typeof import('node:timers')>('timers');
      setTimeout(() => controller.abort(reason), delay).unref();
      return guardedSignal(realm, controller.signal);
    },
  };
  return new Proxy<typeof AbortSignal>(AbortSignal, {
    ...NOTICING,
    get: (target, key) => Reflect.get(Object.hasOwn(own, key) ? own : target, key),
  });
}
