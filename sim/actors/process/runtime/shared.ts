// Built-in objects such as Array.prototype are shared by all instances and by Weft itself, as a set of them for each
// instance would cost far more than most runs do. Yet a change to one stays in its process: compiled code says which
// object it is about to change, and an instance's changes are taken back whenever it stops running.

const { defineProperty, deleteProperty, getPrototypeOf, ownKeys, setPrototypeOf } = Reflect;
const { getOwnPropertyDescriptors, hasOwn, is } = Object;

const shared = new WeakSet<object>();

export const isShared = WeakSet.prototype.has.bind(shared) as (value: unknown) => value is object;

/** Marks an object, and all that it holds, as common to all instances. It may keep no state but its properties. */
export function share<TValue>(root: TValue): TValue {
  if (Object(root) !== root || isShared(root)) return root;
  shared.add(root as object);
  share(getPrototypeOf(root as object));
  for (const key of ownKeys(root as object)) {
    const { value, get, set } = Reflect.getOwnPropertyDescriptor(root as object, key) as PropertyDescriptor;
    for (const part of [value, get, set]) share(part);
  }
  return root;
}

type Properties = Record<PropertyKey, PropertyDescriptor>;

interface Version {
  readonly target: object;
  prototype: object | null;
  properties: Properties;
  readonly next: Version | undefined;
}

const isSame = (a: PropertyDescriptor, b: PropertyDescriptor): boolean =>
  is(a.value, b.value) &&
  a.get === b.get &&
  a.set === b.set &&
  a.writable === b.writable &&
  a.enumerable === b.enumerable;

/** The program's changes are in force while this runs, so it calls no method of a built-in object. */
function exchange(version: Version): void {
  const { target, prototype, properties: wanted } = version;
  const present = getOwnPropertyDescriptors(target) as Properties;
  version.properties = present;
  version.prototype = getPrototypeOf(target);
  setPrototypeOf(target, prototype);
  for (let keys = ownKeys(present), at = 0; at < keys.length; at++) {
    if (!hasOwn(wanted, keys[at])) deleteProperty(target, keys[at]);
  }
  for (let keys = ownKeys(wanted), at = 0; at < keys.length; at++) {
    const key = keys[at];
    if (!hasOwn(present, key) || !isSame(present[key], wanted[key])) defineProperty(target, key, wanted[key]);
  }
}

/** For each shared object that one instance has changed, the version that is not in force. */
export class Changes {
  #first: Version | undefined;

  /** Must be called before the shared object is changed. */
  note(target: object): void {
    for (let version = this.#first; version; version = version.next) if (version.target === target) return;
    const properties = getOwnPropertyDescriptors(target) as Properties;
    this.#first = { target, prototype: getPrototypeOf(target), properties, next: this.#first };
  }

  /** Runs Weft's own code, whose changes to shared objects are for all instances, and stay. */
  aside<TResult>(run: () => TResult): TResult {
    const own = this.#first;
    this.toggle();
    this.#first = undefined;
    try {
      return run();
    } finally {
      this.#first = own;
      this.toggle();
    }
  }

  /** Takes the changes back, or makes them again. */
  toggle(): void {
    for (let version = this.#first; version; version = version.next) exchange(version);
  }
}
