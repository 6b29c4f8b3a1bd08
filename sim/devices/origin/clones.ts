// A structured clone as text, which is how a value is kept in IndexedDB and travels on a channel.
import { parse, stringify, uneval } from 'devalue';
import { fromUint8Array, toUint8Array } from 'js-base64';

export type Clone = string;

const ERRORS = [EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError];
const MAX_SHOWN = 60;
const MAX_DEPTH = 5;
const POOL_SIZE = 8192;

/** A small Buffer is a part of Node's pool, whose other bytes are not the program's, and differ from run to run. */
const standsAlone = (bytes: Uint8Array): boolean =>
  bytes.length === bytes.buffer.byteLength || bytes.buffer.byteLength >= POOL_SIZE;

/** `value` is what `structuredClone` gave. An error loses its stack, which differs from run to run. */
export const cloneOf = (value: unknown): Clone =>
  stringify(value, {
    Error: (part) => part instanceof Error && [part.name, part.message],
    Bytes: (part) => part instanceof Uint8Array && standsAlone(part) && [fromUint8Array(part)],
  });

export const valueOfClone = (clone: Clone): unknown =>
  parse(clone, {
    Error: ([name, message]) => new (ERRORS.find((one) => one.name === name) ?? Error)(message),
    Bytes: ([base64]) => toUint8Array(base64),
  });

function show(value: unknown, depth: number): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (value instanceof Error) return `${value.name}(${JSON.stringify(value.message)})`;
  if (value instanceof Uint8Array) return `Uint8Array(${value.length})`;
  const isArray = Array.isArray(value);
  if (!isArray && Object(value).constructor !== Object) return uneval(value);
  if (value === null || value === undefined) return String(value);
  if (depth === MAX_DEPTH) return '…';
  const parts = Object.entries(value).map(([key, part]) => `${isArray ? '' : `${key}: `}${show(part, depth + 1)}`);
  return isArray ? `[${parts.join(', ')}]` : `{${parts.join(', ')}}`;
}

/** Much as JavaScript would spell it. */
export const showClone = (clone: Clone): string => show(valueOfClone(clone), 0);

export const shortened = (text: string): string => (text.length > MAX_SHOWN ? `${text.slice(0, MAX_SHOWN)}…` : text);

export const wordClone = (clone: Clone): string => shortened(showClone(clone));

export const wordName = (name: string): string => shortened(JSON.stringify(name));
