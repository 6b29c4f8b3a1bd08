import { ModelError } from '../model/errors.ts';
import type { SystemSpec } from '../model/model.ts';
import { type Fields, hasParts, isKeyed, partsOf, type Species, speciesOf, supplyKey, Token, walk } from './codec.ts';
import { KeyOrders, type KeySet } from './key-orders.ts';
import { IdStamp, ReuseStamp } from './stamps.ts';
import { Ints } from './tables.ts';

export const MAX_DEPTH = 500;

type Composite = unknown[] | Fields;

/** Names a value in a refusal. A function spares building the text each time. */
export type Name = string | (() => string);

class Unkeyable extends Error {
  readonly path: (string | number)[] = [];
}

function mix(hash: number, word: number): number {
  const product = Math.imul(hash ^ word, 0x9e3779b1);
  return product ^ (product >>> 15);
}

const hashOfId = (id: number): number => Math.imul(id + 1, 0x85ebca6b);

/** Hash-conses data: equal values become one frozen object with a small id, so equality is `===`. */
export class Values {
  readonly keyOrders: KeyOrders = new KeyOrders();
  /** Roughly how many words of memory the values take: one for an item or eight characters, and four for a field. */
  words = 0;
  private readonly all: Composite[] = [];
  /** By id. 0 for an array. */
  private readonly keySetIds: Ints = new Ints();
  private readonly atoms: Map<unknown, number> = new Map();
  /** Pairs of hash and id + 1. */
  private table: Int32Array = new Int32Array(1 << 10);

  /** By the interned list of their class and their parts, the objects that are not plain. */
  private readonly others: Map<unknown, object> = new Map();
  private readonly classes: Map<unknown, number> = new Map();
  private readonly keyOf: SystemSpec['keyOf'];

  constructor(keyOf?: SystemSpec['keyOf']) {
    this.keyOf = keyOf;
  }

  get size(): number {
    return this.all.length;
  }

  /** `what` names the value in the refusal of one that is not plain data. */
  intern<TValue>(value: TValue, what: Name): TValue {
    try {
      return this.canonical(value, 0) as TValue;
    } catch (error) {
      if (!(error instanceof Unkeyable)) throw error;
      const place = error.path.length > 0 ? ` at ${error.path.slice(0, 8).join('.')}` : '';
      throw new ModelError(
        `${typeof what === 'string' ? what : what()} cannot be keyed: it holds ${error.message}${place}. ` +
          'Use plain data, Map, Set, Date, bigint, Uint8Array or errors, or give the system a keyOf() for it.',
      );
    }
  }

  /** The interned record of these keys or, without any, the interned array. The parts are interned, and become its own. */
  compose(keySet: KeySet | undefined, parts: unknown[]): Composite {
    let hash = keySet ? ~keySet.id : parts.length;
    for (let index = 0; index < parts.length; index++) hash = mix(hash, this.hashOf(parts[index]));
    return this.findOrAdd(hash, keySet, parts);
  }

  idOf(interned: object): number {
    const id = IdStamp.read(interned);
    // What is not plain has no stamp, and may be the model's own object.
    return id >= 0 ? id : IdStamp.read(this.intern({ $other: interned }, 'A value'));
  }

  at<TValue>(id: number): TValue {
    return this.all[id] as TValue;
  }

  /** Freezing does not stop a change to a Map, a Set, a Date, bytes or a keyed object. So those are looked at again. */
  guarding<TResult>(given: readonly unknown[], run: () => TResult): TResult {
    if (this.others.size === 0) return run();
    const before = new Map<object, unknown>();
    walk(given, (found) => hasParts(found) && (!speciesOf(found) || before.set(found, this.keyOfOther(found, 0))));
    const result = run();
    for (const [value, key] of before) {
      if (isKeyed(value)) this.askForKey(value);
      if (this.keyOfOther(value, 0) === key) continue;
      throw new TypeError(`Cannot change a read-only ${value.constructor?.name ?? 'object'} in place`);
    }
    return result;
  }

  askForKey(value: object): void {
    const key = this.keyOf?.(value);
    if (typeof key === 'string') supplyKey(value, key);
    else if (key !== undefined)
      throw new ModelError(`keyOf() returned ${String(key)}. It must return a string, or undefined.`);
  }

  private keyOfOther(value: object, depth: number): unknown[] {
    const prototype = Object.getPrototypeOf(value);
    if (!this.classes.has(prototype)) this.classes.set(prototype, this.classes.size);
    return this.canonical([this.classes.get(prototype), ...partsOf(value)], depth + 1) as unknown[];
  }

  private other(value: object, species: Species<object>, depth: number): object {
    const key = this.keyOfOther(value, depth);
    let known = this.others.get(key);
    if (!known) {
      known = species.build(key.slice(1), value);
      this.others.set(key, known);
      if (Array.isArray(known)) Object.freeze(known);
    }
    return known;
  }

  private keyedFunction(code: object): object {
    this.askForKey(code);
    if (!isKeyed(code)) throw new Unkeyable('a function');
    return this.other(code, speciesOf(code) as Species<object>, 0);
  }

  private canonical(value: unknown, depth: number): unknown {
    if (typeof value !== 'object' || value === null) {
      const type = typeof value;
      if (type === 'symbol') throw new Unkeyable('a symbol');
      return type === 'function' ? this.keyedFunction(value as object) : value;
    }
    const id = IdStamp.read(value);
    if (id >= 0 && this.all[id] === value) return value;
    if (!ReuseStamp.has(value)) return this.walked(value, depth);
    const known = ReuseStamp.read(value) as object | undefined;
    if (known && this.all[IdStamp.read(known)] === known) return known;
    const interned = this.walked(value, depth);
    ReuseStamp.write(value, interned);
    return interned;
  }

  private walked(value: object, depth: number): unknown {
    if (depth > MAX_DEPTH) throw new Unkeyable(`a cycle, or more than ${MAX_DEPTH} levels of nesting,`);

    if (value instanceof Token) return value;
    if (this.keyOf) this.askForKey(value);
    const species = speciesOf(value);
    if (species === 'unknown') throw new Unkeyable(`an instance of ${value.constructor?.name ?? 'a class'}`);
    if (species) return this.other(value, species, depth);

    const keySet = Array.isArray(value) ? undefined : this.keySetOf(value);
    const keys = keySet?.keys;
    const length = keys ? keys.length : (value as unknown[]).length;
    const parts = new Array<unknown>(length);
    let hash = keySet ? ~keySet.id : length;
    let index = 0;
    try {
      for (; index < length; index++) {
        const raw = keys ? (value as Record<string, unknown>)[keys[index]] : (value as unknown[])[index];
        // Most parts are small numbers, or have been interned before.
        const known = typeof raw === 'object' && raw !== null ? IdStamp.read(raw) : -1;
        if (known >= 0 && this.all[known] === raw) {
          parts[index] = raw;
          hash = mix(hash, hashOfId(known));
        } else {
          parts[index] = typeof raw === 'number' || typeof raw === 'string' ? raw : this.canonical(raw, depth + 1);
          hash = mix(hash, this.hashOf(parts[index]));
        }
      }
    } catch (error) {
      if (error instanceof Unkeyable) error.path.unshift(keys ? keys[index] : index);
      throw error;
    }
    return this.findOrAdd(hash, keySet, parts);
  }

  private keySetOf(record: object): KeySet {
    if (Object.getOwnPropertySymbols(record).length > 0) throw new Unkeyable('an object with a symbol key');
    return this.keyOrders.of(record).keySet;
  }

  private hashOf(part: unknown): number {
    if (typeof part === 'number' && (part | 0) === part) return part;
    const id = typeof part === 'object' && part !== null ? IdStamp.read(part) : -1;
    if (id >= 0) return hashOfId(id);
    let atom = this.atoms.get(part);
    if (atom === undefined) {
      atom = this.atoms.size;
      this.atoms.set(part, atom);
      if (typeof part === 'string') this.words += part.length >> 3;
    }
    return Math.imul(atom + 1, 0xc2b2ae35);
  }

  private findOrAdd(hash: number, keySet: KeySet | undefined, parts: unknown[]): Composite {
    const { table } = this;
    const keys = keySet?.keys;
    const keySetId = keySet?.id ?? 0;
    const mask = table.length - 1;
    let at = (hash << 1) & mask;
    for (; table[at + 1] !== 0; at = (at + 2) & mask) {
      if (table[at] !== hash || this.keySetIds.items[table[at + 1] - 1] !== keySetId) continue;
      const known = this.all[table[at + 1] - 1];
      if (consistsOf(known, keys, parts)) return known;
    }
    const made = keys ? recordOf(keys, parts) : parts;
    new IdStamp(made, this.all.length);
    Object.freeze(made);
    this.keySetIds.push(keySetId);
    this.words += parts.length * (keys ? 4 : 1);
    table[at] = hash;
    table[at + 1] = this.all.push(made);
    if (this.all.length * 3 > table.length) this.grow();
    return made;
  }

  private grow(): void {
    const old = this.table;
    const table = new Int32Array(old.length * 2);
    const mask = table.length - 1;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      let at = (old[from] << 1) & mask;
      while (table[at + 1] !== 0) at = (at + 2) & mask;
      table[at] = old[from];
      table[at + 1] = old[from + 1];
    }
    this.table = table;
  }
}

function recordOf(keys: readonly string[], parts: unknown[]): Record<string, unknown> {
  const record: Record<string, unknown> = {};
  for (let index = 0; index < keys.length; index++) {
    if (keys[index] === '__proto__') throw new Unkeyable('the key "__proto__"');
    record[keys[index]] = parts[index];
  }
  return record;
}

/** `known` is a record with these keys or, without any, an array. */
function consistsOf(known: Composite, keys: readonly string[] | undefined, parts: unknown[]): boolean {
  if (!keys && known.length !== parts.length) return false;
  for (let index = 0; index < parts.length; index++) {
    if (!Object.is(keys ? (known as Fields)[keys[index]] : (known as unknown[])[index], parts[index])) return false;
  }
  return true;
}
