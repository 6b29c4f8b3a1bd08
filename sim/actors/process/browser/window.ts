// This folder has the objects of a browser tab, whose data is in devices/origin. This file lists the globals that a tab
// has on top of Node's. Those stay, as packages are bundled as Node would load them. A tab has no page: it is always
// visible and online, and a kill closes it with no event.
import { WebSocket } from '../builtins/network/tab-web-socket.ts';
import type { Exports } from '../runtime/bundle.ts';
import type { Realm } from '../runtime/realm.ts';
import { running } from '../runtime/running.ts';
import { share } from '../runtime/shared.ts';
import { complete, refusing, shapeFrom, unsupported } from '../runtime/support.ts';
import { TAB_ORIGIN } from './channels.ts';
import { handlerProperties, hasListener, LISTENERS_CHANGED, Target } from './events.ts';
import { IDBFactory, INDEXED_DB } from './indexeddb/factory.ts';
import { localStorage, Storage, StorageEvent, watchStorage } from './local-storage.ts';
import { Lock, LockManager } from './locks.ts';

/** What a browser has besides, of the things that code for storage and sync looks for. */
const OTHER_FUNCTIONS =
  `Worker SharedWorker XMLHttpRequest EventSource RTCPeerConnection WebTransport FileReader DOMParser
  MutationObserver Notification Image requestAnimationFrame cancelAnimationFrame requestIdleCallback cancelIdleCallback
  postMessage open close alert confirm prompt matchMedia reportError`.split(/\s+/);
const OTHER_OBJECTS = 'sessionStorage caches cookieStore history screen scheduler customElements'.split(' ');
const NAVIGATOR =
  shapeFrom(`storage storageBuckets serviceWorker connection clipboard permissions credentials mediaDevices
  geolocation sendBeacon()`);
const DOCUMENT =
  shapeFrom(`cookie body head documentElement title hasFocus() createElement() createTextNode() createEvent()
  getElementById() getElementsByTagName() querySelector() querySelectorAll()`);

function location(): object {
  const { href, origin, protocol, host, hostname, port, pathname, search, hash } = new URL(TAB_ORIGIN);
  const parts = Object.entries({ href, origin, protocol, host, hostname, port, pathname, search, hash });
  const own = { toString: () => href };
  for (const [name, value] of parts) {
    const set = (): never => unsupported(`location.${name}`, 'sets');
    Object.defineProperty(own, name, { get: () => value, set, enumerable: true });
  }
  return complete('location', own, shapeFrom('reload() assign() replace()'));
}

const onWindow =
  (name: 'addEventListener' | 'removeEventListener' | 'dispatchEvent') =>
  (...values: unknown[]): unknown =>
    Reflect.apply(Target.prototype[name], running().globals, values);

const SHARED: Exports = share({
  ...INDEXED_DB,
  ...Object.fromEntries(OTHER_FUNCTIONS.map((name) => [name, refusing(name)])),
  Storage,
  StorageEvent,
  Lock,
  LockManager,
  addEventListener: onWindow('addEventListener'),
  removeEventListener: onWindow('removeEventListener'),
  dispatchEvent: onWindow('dispatchEvent'),
  origin: TAB_ORIGIN,
  isSecureContext: true,
});

/** By name, how an instance makes each of a tab's globals. */
export const TAB_GLOBALS: Record<string, (realm: Realm) => unknown> = {
  ...Object.fromEntries(Object.entries(SHARED).map(([name, value]) => [name, () => value])),
  ...Object.fromEntries(
    OTHER_OBJECTS.map((name) => [name, () => complete('window', {}, { [name]: 'object' })[name as never]]),
  ),
  window: ({ globals }) => globals,
  self: ({ globals }) => globals,
  WebSocket: () => WebSocket,
  indexedDB: () => new IDBFactory(),
  localStorage,
  location,
  navigator() {
    const facts = { userAgent: 'Weft', platform: 'Linux', language: 'en-US', languages: ['en-US'], onLine: true };
    return complete('navigator', { ...facts, locks: new LockManager() }, NAVIGATOR);
  },
  document() {
    const facts = { visibilityState: 'visible', hidden: false, readyState: 'complete', currentScript: null };
    return complete(
      'document',
      Object.assign(new Target(), facts, { location: location(), baseURI: `${TAB_ORIGIN}/` }),
      DOCUMENT,
    );
  },
};

/** What makes a tab's `globalThis` the target of `storage` events. */
export const WINDOW_EVENTS: PropertyDescriptorMap = {
  ...handlerProperties('storage'),
  [LISTENERS_CHANGED]: { value: () => hasListener(running().globals, 'storage') && watchStorage() },
};
