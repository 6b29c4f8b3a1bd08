// The variables outside any context that a model's code can reach, and the objects that those hold.
import { type Code, type CodeReader, type Reading, reader, type Variables } from '../kernel/code-reader.ts';
import { impure, unwatchedSource } from '../kernel/purity.ts';

const MAX_OBJECTS = 20_000;

/** The watched objects that have changed, each with all that it holds. */
export type Contents = ReadonlyMap<object, readonly unknown[]>;

/** Without running a getter, which would run the model's code. */
const fieldOf = (holder: object, key: string): unknown => Object.getOwnPropertyDescriptor(holder, key)?.value;

/** Keys and values in turn, or the items of a Set. */
function contentsOf(holder: object): unknown[] {
  if (holder instanceof Set) return [...holder];
  if (holder instanceof Map) return [...holder].flat();
  if (Array.isArray(holder)) return ['length', holder.length, ...Object.entries(holder).flat()];
  return Object.keys(holder).flatMap((key) => [key, fieldOf(holder, key)]);
}

function refill(holder: object, contents: readonly unknown[]): void {
  if (holder instanceof Map || holder instanceof Set) holder.clear();
  else for (const key of Object.keys(holder)) if (!isGetter(holder, key)) Reflect.deleteProperty(holder, key);
  if (holder instanceof Set) for (const item of contents) holder.add(item);
  for (let at = 0; at < contents.length && !(holder instanceof Set); at += 2) {
    const [key, value] = [contents[at] as string, contents[at + 1]];
    if (holder instanceof Map) holder.set(key, value);
    else if (!isGetter(holder, key)) Reflect.set(holder, key, value);
  }
}

const isGetter = (holder: object, key: string): boolean => !!Object.getOwnPropertyDescriptor(holder, key)?.get;

const isObject = (value: unknown): value is object => Object(value) === value;

/** A module's exports may be getters, and only those that the code names matter. So it is with the globals. */
const isNamespace = (value: object): boolean =>
  value === globalThis || fieldOf(value, '__esModule') === true || Reflect.get(value, Symbol.toStringTag) === 'Module';

const isSame = (one: readonly unknown[], other: readonly unknown[]): boolean =>
  one.length === other.length && one.every((item, index) => Object.is(item, other[index]));

export class Closures {
  /** Whether some of the code may list keys with `for...in`, which cannot be watched as it runs. */
  mayLoopOverKeys: boolean = reader === undefined;
  /** How many values the watched objects held at first. */
  size = 0;
  private readonly firsts: Map<object, readonly unknown[]> = new Map();
  /** Ways to read the variables that may change, with their first values. */
  private readonly watched: Map<() => Variables, Variables> = new Map();
  /** For each object met, whether a variable leads to it. The others are parts of the model's definition. */
  private readonly met: Map<object, boolean> = new Map();
  private readonly numbers: Map<unknown, number> = new Map();

  get isWatching(): boolean {
    return this.firsts.size + this.watched.size > 0;
  }

  /** Notes all that the code in `roots` can reach, as it is now. What is noted already stays as it was. */
  watch(roots: readonly object[], entersPackages: boolean): void {
    if (!reader) return;
    const readings = new Map<Code, Reading>();
    const open: [value: unknown, isHeld: boolean][] = roots.map((root) => [root, false]);
    const before = this.met.size;
    const enters = ({ isPackage }: Reading): boolean => entersPackages || !isPackage;
    for (const [value, isHeld] of open) {
      if (!isObject(value) || this.met.get(value) === true || this.met.get(value) === isHeld) continue;
      if (this.met.size - before > MAX_OBJECTS) {
        this.mayLoopOverKeys = true;
        break;
      }
      this.met.set(value, isHeld);
      const reading = typeof value === 'function' ? reader.read(value as Code) : undefined;
      if (reading && enters(reading)) {
        readings.set(value as Code, reading);
        for (const part of this.reachedBy(value as Code, reading)) open.push([part, true]);
      } else if ('config' in value && 'implementations' in value) {
        open.push([value.config, false], [value.implementations, false]);
      } else for (const part of this.partsOf(value, isHeld, enters, reader)) open.push([part, isHeld]);
    }
    this.watchAssigned(readings, reader);
  }

  /** A variable that some function reads, and that has been assigned to. Filling an empty one once is no state. */
  reassigned(): string | undefined {
    for (const [read, first] of this.watched) {
      const now = read();
      const hasChanged = ([name, value]: [string, unknown]): boolean =>
        !Object.is(now[name], value) && !(value == null && isObject(now[name]));
      const changed = Object.entries(first).find(hasChanged);
      if (changed) return changed[0];
    }
    return undefined;
  }

  changes(): Contents {
    const now = [...this.firsts].map(([holder, first]) => ({ holder, first, contents: contentsOf(holder) }));
    return new Map(now.flatMap(({ holder, first, contents }) => (isSame(contents, first) ? [] : [[holder, contents]])));
  }

  /** Gives each watched object these contents, or else its first ones. */
  restore(contents: Contents): void {
    for (const [holder, first] of this.firsts) {
      const wanted = contents.get(holder) ?? first;
      if (!isSame(contentsOf(holder), wanted)) refill(holder, wanted);
    }
  }

  /** The same text for the same contents. */
  keyOf(contents: Contents): string {
    const { numbers } = this;
    const numberOf = (value: unknown): unknown => numbers.get(value) ?? numbers.set(value, numbers.size).get(value);
    return [...contents].map(([holder, values]) => [holder, ...values].map(numberOf).join()).join(';');
  }

  private partsOf(
    value: object,
    isHeld: boolean,
    enters: (reading: Reading) => boolean,
    { read, privateFieldsOf }: CodeReader,
  ): unknown[] {
    // xstate's actions and guards hold the model's functions in fields.
    if (typeof value === 'function') return 'resolve' in value || 'check' in value ? Object.values(value) : [];
    if (isNamespace(value) || ArrayBuffer.isView(value)) return [];
    const isCollection = Array.isArray(value) || value instanceof Map || value instanceof Set;
    const prototype = Object.getPrototypeOf(value);
    const maker = prototype && Object.getPrototypeOf(prototype) ? prototype.constructor : undefined;
    const reading = typeof maker === 'function' && !isCollection ? read(maker) : undefined;
    if (maker && !isCollection && !(reading && enters(reading))) return [];
    // Private fields cannot be put back, and in a package they are a cache's books as a rule.
    if (reading?.isPackage && Object.keys(privateFieldsOf(value)).length > 0) return [];
    const contents = contentsOf(value);
    const canChange = !Object.isFrozen(value) || value instanceof Map || value instanceof Set;
    if (isHeld && canChange) this.noteContents(value, contents);
    const getters = Object.values(Object.getOwnPropertyDescriptors(value)).map(({ get }) => get);
    const hidden = reading ? this.watchVariables(() => privateFieldsOf(value)) : [];
    return [...contents, ...getters, maker, ...hidden];
  }

  private noteContents(holder: object, contents: readonly unknown[]): void {
    if (this.firsts.has(holder)) return;
    this.firsts.set(holder, contents);
    this.size += contents.length;
  }

  private reachedBy(code: Code, { names, reads, variables, hasForIn }: Reading): unknown[] {
    this.mayLoopOverKeys ||= hasForIn;
    const used = [...names].flatMap(([name, members]) => {
      const value = name in variables ? variables[name] : name === 'globalThis' ? globalThis : undefined;
      if (!isObject(value) || !isNamespace(value)) return [value];
      const read = (): Variables => Object.fromEntries([...members].map((key) => [key, Reflect.get(value, key)]));
      return reads.has(name) ? this.watchVariables(read) : Object.values(read());
    });
    const source = used.map(unwatchedSource).find(Boolean);
    if (source) {
      throw impure(
        `The model is impure: its code keeps a reference to ${source} that was taken before Weft was loaded, so its ` +
          'calls cannot be seen. Import weft-testbed first, or call it by its full name.',
      );
    }
    // A class has its methods, those of its parent, and static fields.
    if (Object.keys(code).length > 0) this.noteContents(code, contentsOf(code));
    const members = [code, code.prototype ?? {}].flatMap((holder) =>
      Object.values(Object.getOwnPropertyDescriptors(holder)).flatMap(({ value, get, set }) => [value, get, set]),
    );
    return [...used, ...members.filter((member) => member !== code.prototype), Object.getPrototypeOf(code)];
  }

  /** Returns the values that the variables have now. */
  private watchVariables(read: () => Variables, names?: readonly string[]): unknown[] {
    const now = read();
    const first = Object.fromEntries((names ?? Object.keys(now)).map((name) => [name, now[name]]));
    if (Object.keys(first).length > 0) this.watched.set(read, first);
    return Object.values(first);
  }

  /**
   * Watches the variables that one function assigns to, and one reads. In a package, a function that does both keeps a
   * cache or a count as a rule. If that changes its results, making the calls again shows it.
   */
  private watchAssigned(readings: ReadonlyMap<Code, Reading>, { variablesOf }: CodeReader): void {
    const assigned = new Set([...readings.values()].flatMap(({ writes }) => [...writes]));
    for (const [code, { reads, writes, variables, isPackage }] of readings) {
      const names = [...reads].filter(
        (name) => name in variables && assigned.has(name) && !(isPackage && writes.has(name)),
      );
      if (names.length > 0) this.watchVariables(() => variablesOf(code), names);
    }
  }
}
