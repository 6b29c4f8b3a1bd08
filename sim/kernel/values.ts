import { ModelError } from '../model/errors.ts';

const MAX_DEPTH = 500;

type Composite = unknown[] | Record<string, unknown>;

class Passthrough {
  constructor(target: object) {
    // biome-ignore lint/correctness/noConstructorReturn: lets a subclass put a private field on any object
    return target;
  }
}

/** An invisible id on a plain object. A WeakMap would do the same, at many times the cost in garbage collection. */
class Stamp extends Passthrough {
  readonly #id: number;

  constructor(target: object, id: number) {
    super(target);
    this.#id = id;
  }

  static read(target: object): number {
    return #id in target ? target.#id : -1;
  }
}

class Unkeyable extends Error {
  readonly path: (string | number)[] = [];
}

function mix(hash: number, word: number): number {
  const product = Math.imul(hash ^ word, 0x9e3779b1);
  return product ^ (product >>> 15);
}

function sortedKeys(record: object): string[] {
  const prototype = Object.getPrototypeOf(record);
  // Not compared with Object.prototype itself, which differs between realms.
  if (prototype !== null && Object.getPrototypeOf(prototype) !== null) {
    throw new Unkeyable(`an instance of ${record.constructor?.name ?? 'a class'}`);
  }
  if (Object.getOwnPropertySymbols(record).length > 0) throw new Unkeyable('an object with a symbol key');
  const keys = Object.keys(record);
  for (let index = 1; index < keys.length; index++) if (keys[index - 1] > keys[index]) return keys.sort();
  return keys;
}

/** Hash-conses plain data: equal values become one frozen object with a small id, so equality is `===`. */
export class Values {
  private readonly all: Composite[] = [];
  private readonly atoms: Map<unknown, number> = new Map();
  /** Pairs of hash and id + 1. */
  private table: Int32Array = new Int32Array(1 << 10);

  get size(): number {
    return this.all.length;
  }

  /** `what` names the value in the refusal of one that is not plain data. */
  intern<TValue>(value: TValue, what: string): TValue {
    try {
      return this.canonical(value, 0) as TValue;
    } catch (error) {
      if (!(error instanceof Unkeyable)) throw error;
      const place = error.path.length > 0 ? ` at ${error.path.slice(0, 8).join('.')}` : '';
      throw new ModelError(
        `${what} cannot be keyed: it holds ${error.message}${place}. ` +
          'Use plain objects, arrays, strings, numbers, booleans and null, and name actors by id.',
      );
    }
  }

  idOf(interned: object): number {
    return Stamp.read(interned);
  }

  at<TValue>(id: number): TValue {
    return this.all[id] as TValue;
  }

  private canonical(value: unknown, depth: number): unknown {
    if (typeof value !== 'object' || value === null) {
      const type = typeof value;
      if (type === 'function' || type === 'symbol' || type === 'bigint') throw new Unkeyable(`a ${type}`);
      return value;
    }
    const id = Stamp.read(value);
    if (id >= 0 && this.all[id] === value) return value;
    if (depth > MAX_DEPTH) throw new Unkeyable(`a cycle, or more than ${MAX_DEPTH} levels of nesting,`);

    const keys = Array.isArray(value) ? undefined : sortedKeys(value);
    const length = keys ? keys.length : (value as unknown[]).length;
    const parts = new Array<unknown>(length);
    let hash = keys ? ~length : length;
    let index = 0;
    try {
      for (; index < length; index++) {
        const raw = keys ? (value as Record<string, unknown>)[keys[index]] : (value as unknown[])[index];
        const part = this.canonical(raw, depth + 1);
        parts[index] = part;
        hash = mix(keys ? mix(hash, this.hashOf(keys[index])) : hash, this.hashOf(part));
      }
    } catch (error) {
      if (error instanceof Unkeyable) error.path.unshift(keys ? keys[index] : index);
      throw error;
    }
    return this.findOrAdd(hash, keys, parts);
  }

  private hashOf(part: unknown): number {
    if (typeof part === 'object' && part !== null) return Math.imul(Stamp.read(part) + 1, 0x85ebca6b);
    if (typeof part === 'number' && (part | 0) === part) return part;
    let atom = this.atoms.get(part);
    if (atom === undefined) {
      atom = this.atoms.size;
      this.atoms.set(part, atom);
    }
    return Math.imul(atom + 1, 0xc2b2ae35);
  }

  private findOrAdd(hash: number, keys: string[] | undefined, parts: unknown[]): Composite {
    const { table } = this;
    const mask = table.length - 1;
    let at = (hash << 1) & mask;
    for (; table[at + 1] !== 0; at = (at + 2) & mask) {
      if (table[at] !== hash) continue;
      const known = this.all[table[at + 1] - 1];
      if (consistsOf(known, keys, parts)) return known;
    }
    const made = keys ? recordOf(keys, parts) : parts;
    new Stamp(made, this.all.length);
    Object.freeze(made);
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

function recordOf(keys: string[], parts: unknown[]): Record<string, unknown> {
  const record: Record<string, unknown> = {};
  for (let index = 0; index < keys.length; index++) {
    if (keys[index] === '__proto__') throw new Unkeyable('the key "__proto__"');
    record[keys[index]] = parts[index];
  }
  return record;
}

function consistsOf(known: Composite, keys: string[] | undefined, parts: unknown[]): boolean {
  if (Array.isArray(known)) {
    if (keys || known.length !== parts.length) return false;
    for (let index = 0; index < parts.length; index++) if (!Object.is(known[index], parts[index])) return false;
    return true;
  }
  if (!keys || Object.keys(known).length !== keys.length) return false;
  for (let index = 0; index < keys.length; index++) {
    if (!Object.is(known[keys[index]], parts[index])) return false;
    if (parts[index] === undefined && !Object.hasOwn(known, keys[index])) return false;
  }
  return true;
}
