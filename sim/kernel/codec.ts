// What a value may be, beyond plain data. Search, symmetry, scenarios, exports and the viewer all go through this.
import { fromUint8Array, toUint8Array } from 'js-base64';

/** A value of the engine's own, such as an actor reference. It has no parts, and equals only itself. */
export abstract class Token {
  abstract toJSON(): unknown;

  /** Its image when symmetry renames actors. */
  renamed(_rename: (id: string) => string): Token {
    return this;
  }
}

const FEW_KEYS = 16;

export type Fields = Record<string, unknown>;

/** A kind of object that is neither a plain record nor a plain array. */
export interface Species<TValue = never> {
  /** Two of one class are equal exactly if these are. */
  parts(value: TValue): unknown[];
  /** One like `original`, of other parts. */
  build(parts: unknown[], original: TValue): object;
  /** Its parts need not be JSON yet. */
  json(value: TValue): unknown;
}

function pairsOf(flat: readonly unknown[]): [string, unknown][] {
  return Array.from({ length: flat.length / 2 }, (_, at) => [flat[at * 2] as string, flat[at * 2 + 1]]);
}

const MAP: Species<Map<unknown, unknown>> = {
  parts: (map) => [...map].flat(),
  build: (parts) => new Map(pairsOf(parts)),
  json: (map) => ({ $map: [...map] }),
};

const SET: Species<Set<unknown>> = {
  parts: (set) => [...set],
  build: (parts) => new Set(parts),
  json: (set) => ({ $set: [...set] }),
};

const DATE: Species<Date> = {
  parts: (date) => [date.getTime()],
  build: ([time]) => new Date(time as number),
  json: (date) => ({ $date: date.toJSON() }),
};

const BYTES: Species<Uint8Array> = {
  // The line end keeps symmetry from taking it for an actor's id.
  parts: (bytes) => [`${fromUint8Array(bytes)}\n`],
  build: (_, bytes) => Uint8Array.prototype.slice.call(bytes),
  json: (bytes) => ({ $bytes: fromUint8Array(bytes) }),
};

/** What its classes give it, short of Object. */
function membersOf(error: Error): [string, PropertyDescriptor][] {
  const prototype = Object.getPrototypeOf(error);
  if (!Object.getPrototypeOf(prototype)) return [];
  return [...Object.entries(Object.getOwnPropertyDescriptors(prototype)), ...membersOf(prototype)];
}

/** A getter's result counts as a field. What a method makes of a private field cannot be told. */
const hidesFields = (error: Error): boolean =>
  membersOf(error).some(([key, { value }]) => key !== 'constructor' && /\.#\w/.test(String(value)));

/** The stack says where an error was made, which is no part of a state. A DOMException has only getters. */
const ERROR: Species<Error> = {
  parts: (error) =>
    [...Object.getOwnPropertyNames(error), ...membersOf(error).flatMap(([key, { get }]) => (get ? key : []))]
      .filter((key) => key !== 'stack')
      .sort()
      .flatMap((key) => [key, Reflect.get(error, key)]),
  build(parts, original) {
    const changed = pairsOf(parts).filter(([key, value]) => !Object.is(Reflect.get(original, key), value));
    if (changed.length === 0) return original;
    const fields = Object.getOwnPropertyDescriptors(original);
    for (const [key, value] of changed) fields[key] = { value, enumerable: fields[key]?.enumerable };
    return Object.create(Object.getPrototypeOf(original), fields);
  },
  json: (error) => ({ ...error, name: error.name, message: error.message }),
};

/** An array with holes, or with fields beside its items. */
const RAGGED: Species<unknown[]> = {
  parts: (array) => [array.length, ...Object.entries(array).flat()],
  build: ([length, ...fields]) => Object.assign(new Array(length as number), Object.fromEntries(pairsOf(fields))),
  json: (array) => ({ $array: { ...array, length: array.length } }),
};

/** By the name of the class, which is the same in every realm. A subclass may have state of its own. */
const BY_CLASS = new Map<unknown, Species>([
  ['Map', MAP],
  ['Set', SET],
  ['Date', DATE],
  ['Uint8Array', BYTES],
  ['Buffer', BYTES],
]);

/** The objects for which a model has supplied a key. They are never opened, frozen or copied. */
const suppliedKeys = new WeakMap<object, string>();
/** Most models supply none, and are spared a lookup for each object. */
let anySupplied = false;

const KEYED: Species<object> = {
  parts: (value) => [`${suppliedKeys.get(value)}\n`],
  build: (_, original) => original,
  json: (value) => ({ $key: suppliedKeys.get(value) }),
};

export function supplyKey(value: object, key: string): void {
  anySupplied = true;
  suppliedKeys.set(value, key);
}

export const isKeyed = (value: object): boolean => anySupplied && suppliedKeys.has(value);

export const hasParts = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && !(value instanceof Token);

/** Undefined for a plain record or array, and `unknown` for an object that cannot be taken apart. */
export function speciesOf(value: object): Species<object> | 'unknown' | undefined {
  if (isKeyed(value)) return KEYED;
  const prototype = Object.getPrototypeOf(value);
  if (Array.isArray(value)) {
    if (!Array.isArray(prototype)) return 'unknown';
    let plain = Object.values(value).length === value.length;
    for (let index = 0; plain && index < value.length; index++) plain = value[index] !== undefined || index in value;
    return plain ? undefined : (RAGGED as Species<object>);
  }
  if (prototype === null || prototype === Object.prototype) return undefined;
  // Another realm has another Object.prototype.
  if (Object.getPrototypeOf(prototype) === null && prototype.valueOf) return undefined;
  if (value instanceof Error || Object.prototype.toString.call(value) === '[object Error]') {
    return hidesFields(value as Error) ? 'unknown' : (ERROR as Species<object>);
  }
  const species = Object.keys(value).at(-1)?.match(/\D/) ? undefined : BY_CLASS.get(prototype.constructor?.name);
  return (species as Species<object> | undefined) ?? 'unknown';
}

/** A record's parts come in the order of its sorted keys. */
export function partsOf(value: object): unknown[] {
  const species = speciesOf(value);
  if (species) return species === 'unknown' ? [] : species.parts(value);
  if (Array.isArray(value)) return value;
  const parts: unknown[] = sortedKeys(value);
  for (let index = 0; index < parts.length; index++) parts[index] = (value as Fields)[parts[index] as string];
  return parts;
}

/** `sort` takes longer to start than a few keys take to be put in place one by one. */
export function sortedKeys(record: object): string[] {
  const keys = Object.keys(record);
  if (keys.length > FEW_KEYS) return keys.sort();
  for (let index = 1; index < keys.length; index++) {
    const key = keys[index];
    let at = index;
    for (; at > 0 && keys[at - 1] > key; at--) keys[at] = keys[at - 1];
    keys[at] = key;
  }
  return keys;
}

/** A new object like `original`, of other parts. A record has its keys in the order of `keys`. */
export function rebuild(original: object, parts: unknown[], keys?: readonly string[]): object {
  const species = speciesOf(original);
  if (species) return species === 'unknown' ? original : species.build(parts, original);
  if (Array.isArray(original)) return parts;
  const record: Fields = Object.create(Object.getPrototypeOf(original));
  for (const key of keys ?? Object.keys(original)) record[key] = undefined;
  for (const [index, key] of sortedKeys(original).entries()) record[key] = parts[index];
  return record;
}

/** Calls `visit` once for each object or token in a value. False from it leaves that object's parts out. */
export function walk(value: unknown, visit: (found: object) => unknown, seen = new Set<object>()): Set<object> {
  if (typeof value !== 'object' || value === null || seen.has(value)) return seen;
  seen.add(value);
  if (visit(value) !== false && hasParts(value)) for (const part of partsOf(value)) walk(part, visit, seen);
  return seen;
}

/**
 * The value with each leaf replaced. Objects that were one stay one. Those without a changed leaf are kept,
 * unless `finish` makes something else of them.
 */
export function mapLeaves<TValue>(
  root: TValue,
  replace: (leaf: unknown) => unknown,
  finish: (mapped: object, original: object) => object = (mapped) => mapped,
): TValue {
  const done = new Map<object, object>();
  const map = (value: unknown): unknown => {
    if (!hasParts(value)) return replace(value);
    let result = done.get(value);
    if (!result) {
      const parts = partsOf(value);
      const mapped = parts.map(map);
      result = finish(mapped.every((part, at) => Object.is(part, parts[at])) ? value : rebuild(value, mapped), value);
      done.set(value, result);
    }
    return result;
  };
  return map(root) as TValue;
}

/** A copy that can be changed. Objects that were one stay one. */
export function copyOf<TValue>(value: TValue): TValue {
  return mapLeaves(
    value,
    (leaf) => leaf,
    (mapped) => rebuild(mapped, [...partsOf(mapped)]),
  );
}

/**
 * The value as JSON data; itself, if it is plain. JSON would write NaN and the infinities as null, and -0 as 0:
 * `exact` spells those out too.
 */
export function toJson(value: unknown, exact = false): unknown {
  if (typeof value === 'bigint') return { $bigint: String(value) };
  if (exact && typeof value === 'number' && (!Number.isFinite(value) || Object.is(value, -0))) {
    return { $number: value === 0 ? '-0' : String(value) };
  }
  if (value instanceof Token) return value.toJSON();
  if (typeof value === 'function' && isKeyed(value)) return KEYED.json(value);
  if (!hasParts(value)) return value;
  const species = speciesOf(value);
  if (species) return species === 'unknown' ? value : toJson(species.json(value), exact);
  const parts: unknown[] = Array.isArray(value) ? value : Object.values(value);
  const mapped = parts.map((part) => toJson(part, exact));
  if (mapped.every((part, at) => Object.is(part, parts[at]))) return value;
  return Array.isArray(value) ? mapped : Object.fromEntries(Object.keys(value).map((key, at) => [key, mapped[at]]));
}

const REVIVERS = new Map<string, (data: never) => unknown>([
  ['$map', (entries: [unknown, unknown][]) => new Map(entries)],
  ['$set', (items: unknown[]) => new Set(items)],
  ['$date', (text: string | null) => new Date(text ?? Number.NaN)],
  ['$bytes', toUint8Array],
  ['$bigint', BigInt],
  ['$number', Number],
  ['$array', (fields: Fields) => Object.assign([], fields)],
]);

/** Undoes `toJson`, but for errors, references and keyed objects, which only the model can make. */
export function fromJson(data: unknown): unknown {
  if (typeof data !== 'object' || data === null) return data;
  if (Array.isArray(data)) return data.map(fromJson);
  const entries = Object.entries(data).map(([key, part]) => [key, fromJson(part)] as const);
  const revive = entries.length === 1 ? REVIVERS.get(entries[0][0]) : undefined;
  return revive ? revive(entries[0][1] as never) : Object.fromEntries(entries);
}
