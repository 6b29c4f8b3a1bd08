import { fromUint8Array, toUint8Array } from 'js-base64';
import { WeftError } from '../../../sim/index.ts';

/**
 * A user's value as JSON text. The engine may sort an object's keys and merge equal objects, and it leaves text alone,
 * so an update arrives as it was sent, and two reads are equal only if their keys come in the same order.
 */
export type Encoded = string;

export type Json = null | boolean | number | string | readonly Json[] | { readonly [key: string]: Json };

const MAX_DEPTH = 200;

/** What JSON lacks is written `{ "$Set": [...] }`. */
const REVIVERS: Record<string, (data: never) => unknown> = {
  $undefined: () => undefined,
  $Number: Number,
  $BigInt: BigInt,
  $Date: (time: number) => new Date(time),
  $Uint8Array: (text: string) => new Uint8Array(toUint8Array(text)),
  $Buffer: (text: string) => globalThis.Buffer.from(text, 'base64'),
  $Set: (items: unknown[]) => new Set(items),
  $Map: (entries: [unknown, unknown][]) => new Map(entries),
  $Object: Object.fromEntries,
};

function tagOf(record: object): string | undefined {
  const [key, other] = Object.keys(record);
  return other === undefined && Object.hasOwn(REVIVERS, key) ? key : undefined;
}

function toJson(value: unknown, refuse: (what: string) => never, depth = 0): Json {
  const inner = (part: unknown): Json => toJson(part, refuse, depth + 1);
  if (value === null || typeof value === 'string' || typeof value === 'boolean') return value;
  if (value === undefined) return { $undefined: true };
  if (typeof value === 'bigint') return { $BigInt: String(value) };
  if (typeof value === 'number') {
    if (Object.is(value, -0)) return { $Number: '-0' };
    return Number.isFinite(value) ? value : { $Number: String(value) };
  }
  if (typeof value !== 'object') return refuse(`a ${typeof value}`);
  if (depth > MAX_DEPTH) return refuse(`a cycle, or more than ${MAX_DEPTH} levels of nesting`);
  if (Array.isArray(value)) {
    const hasFields = Object.keys(value).some((key) => !/^\d+$/.test(key));
    return hasFields ? refuse('an array with named fields') : Array.from(value, inner);
  }
  if (value instanceof Uint8Array)
    return { [globalThis.Buffer?.isBuffer(value) ? '$Buffer' : '$Uint8Array']: fromUint8Array(value) };
  if (value instanceof Date) return { $Date: inner(value.getTime()) };
  if (value instanceof Set) return { $Set: Array.from(value, inner) };
  if (value instanceof Map) return { $Map: Array.from(value, inner) };
  const prototype = Object.getPrototypeOf(value);
  if (prototype !== null && Object.getPrototypeOf(prototype) !== null)
    return refuse(`an instance of ${value.constructor?.name}`);
  if (Object.getOwnPropertySymbols(value).length > 0) return refuse('an object with a symbol key');
  const entries = Object.entries(value).map(([key, part]): [string, Json] => [key, inner(part)]);
  return tagOf(value) ? { $Object: entries } : Object.fromEntries(entries);
}

/** `what` names the value in the refusal of one that is not data. */
export function encode(value: unknown, what: string): Encoded {
  return JSON.stringify(
    toJson(value, (found) => {
      throw new WeftError(
        `${what} holds ${found}. Use plain objects, arrays, primitives, Map, Set, Date and Uint8Array.`,
      );
    }),
  );
}

/** A fresh copy each time, as a message is. */
export function decode<TValue = unknown>(text: Encoded): TValue {
  const revive = (json: Json): unknown => {
    if (typeof json !== 'object' || json === null) return json;
    if (Array.isArray(json)) return json.map(revive);
    const entries = Object.entries(json).map(([key, part]) => [key, revive(part)]);
    const tag = tagOf(json);
    return tag ? REVIVERS[tag](entries[0][1] as never) : Object.fromEntries(entries);
  };
  return revive(JSON.parse(text)) as TValue;
}

const byText = (first: unknown, second: unknown): number => (JSON.stringify(first) < JSON.stringify(second) ? -1 : 1);

/** The same for values that differ only in the order of their keys and, with `collections`, of their Maps and Sets. */
export function unordered(json: Json, collections = false): Json {
  if (typeof json !== 'object' || json === null) return json;
  if (Array.isArray(json)) return json.map((item) => unordered(item, collections));
  const entries = Object.entries(json).map(([key, part]): [string, Json] => {
    const sorted = unordered(part, collections);
    return [
      key,
      collections && (key === '$Set' || key === '$Map') && Array.isArray(sorted) ? sorted.sort(byText) : sorted,
    ];
  });
  return Object.fromEntries(entries.sort(byText));
}
