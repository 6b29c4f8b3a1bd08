import type { Json } from './codec.ts';

/** Past so many values, the rest of a document is left out. */
const MAX_VALUES = 2000;

/** A method that the viewer's bundler adds to the user's classes. */
const PRIVATE_FIELDS: unique symbol = Symbol.for('weft.privateFields');

type Exposed = { [PRIVATE_FIELDS]?(): object };

/**
 * What any object holds in its own fields, as JSON for people to read. Unlike `encode` it refuses nothing: an instance
 * is its fields, a Set a list, and a Map a record.
 */
export function fieldsOf(document: unknown): Json {
  let room = MAX_VALUES;
  function copy(value: unknown, ancestors: readonly object[]): Json {
    if (value === null || typeof value === 'string' || typeof value === 'boolean') return value;
    if (typeof value !== 'object' || value instanceof Date)
      return Number.isFinite(value) ? Number(value) : String(value);
    if (ancestors.includes(value)) return '(a cycle)';
    const inner = (part: unknown): Json => (room-- > 0 ? copy(part, [...ancestors, value]) : '…');
    if (Symbol.iterator in value && (Array.isArray(value) || value instanceof Set || ArrayBuffer.isView(value)))
      return Array.from(value as Iterable<unknown>, inner);
    const name = (key: unknown): string => (typeof key === 'string' ? key : JSON.stringify(inner(key)));
    const entries = (
      value instanceof Map ? [...value] : Object.entries({ ...value, ...(value as Exposed)[PRIVATE_FIELDS]?.() })
    ).filter(([, part]) => typeof part !== 'function');
    return Object.fromEntries(entries.map(([key, part]) => [name(key), inner(part)]));
  }
  return copy(document, []);
}
