// `localStorage`. Its calls block, as a `Sync` call on the disk does, and other tabs may go on between any two.
import { type ItemCall, type ItemChange, STORAGE_CHANNEL } from '../../../devices/origin/local-storage.ts';
import { running } from '../runtime/running.ts';
import { TAB_ORIGIN } from './channels.ts';
import { fire, type Target } from './events.ts';
import { perInstance } from './link.ts';

function call<TValue>(made: ItemCall): TValue {
  const { value, error } = running().port.askAndBlock(made);
  if (error)
    throw running().loop.thrown(new DOMException('The quota of localStorage is used up.', 'QuotaExceededError'));
  return value as TValue;
}

const keys = (): string[] => call({ call: 'listItems' });
const get = (key: unknown): string | null => call({ call: 'getItem', key: `${key}` });
const set = (key: unknown, value: unknown): void => call({ call: 'setItem', key: `${key}`, value: `${value}` });
const remove = (key: unknown): void => call({ call: 'removeItem', key: `${key}` });

export class Storage {
  get length(): number {
    return keys().length;
  }

  key(index: number): string | null {
    return keys()[index >>> 0] ?? null;
  }

  getItem(key: unknown): string | null {
    return get(key);
  }

  setItem(key: unknown, value: unknown): void {
    set(key, value);
  }

  removeItem(key: unknown): void {
    remove(key);
  }

  clear(): void {
    call({ call: 'clearItems' });
  }
}

const itemAt = (storage: Storage, key: string | symbol): string | null =>
  typeof key === 'symbol' || key in storage ? null : get(key);

/** An item is also a property, unless a member has its name. */
const AS_PROPERTIES: ProxyHandler<Storage> = {
  get: (storage, key) => itemAt(storage, key) ?? Reflect.get(storage, key),
  has: (storage, key) => key in storage || itemAt(storage, key) !== null,
  set: (storage, key, value) =>
    typeof key === 'symbol' ? Reflect.set(storage, key, value) : (set(key, value) ?? true),
  deleteProperty: (storage, key) =>
    typeof key === 'symbol' ? Reflect.deleteProperty(storage, key) : (remove(key) ?? true),
  ownKeys: keys,
  getOwnPropertyDescriptor(storage, key) {
    const value = itemAt(storage, key);
    return value === null ? undefined : { value, writable: true, enumerable: true, configurable: true };
  },
};

export const localStorage: () => Storage = perInstance(() => new Proxy(new Storage(), AS_PROPERTIES));

export class StorageEvent extends Event {
  constructor(type: string, init: StorageEventInit = {}) {
    super(type, init);
    const { key = null, oldValue = null, newValue = null, url = '', storageArea = null } = init;
    Object.assign(this, { key, oldValue, newValue, url, storageArea });
  }
}

/** From the first call on, the tab's window gets a `storage` event for each change that another tab makes. */
export const watchStorage: () => void = perInstance(() => {
  const { port, globals } = running();
  const waiting = port.listen<ItemChange>(STORAGE_CHANNEL, (change) => {
    const init = { ...change, url: `${TAB_ORIGIN}/`, storageArea: localStorage() };
    fire(new StorageEvent('storage', init), globals as unknown as Target);
  });
  port.tellInOrder({ call: 'watchItems' }, waiting);
});
