// `Headers`, by the WHATWG Fetch standard. The host's own would load all of its `fetch`, and could not be made immutable.
import type { RawHeaders } from '../../../../devices/connections/packets.ts';
import type { Callable } from '../../runtime/realm.ts';
import { dated, pairsOf, TOKEN } from './wire.ts';

type Pair = [name: string, value: string];

/** Each one's fields in the order of their adding, with the names as they were spelled. */
const lists = new WeakMap<object, Pair[]>();
const immutable = new WeakSet<object>();

const listOf = (headers: Headers): Pair[] => lists.get(headers) as Pair[];

function keyOf(name: unknown): string {
  if (!TOKEN.test(`${name}`)) throw new TypeError(`Headers: "${name}" is an invalid header name.`);
  return `${name}`.toLowerCase();
}

function fieldOf(name: unknown, given: unknown): Pair {
  const value = `${given}`.replace(/^[\t\n\r ]+|[\t\n\r ]+$/g, '');
  keyOf(name);
  if (/[\0\n\r\u0100-\uffff]/.test(value)) throw new TypeError(`Headers: "${value}" is an invalid header value.`);
  return [`${name}`, value];
}

function valuesOf(headers: Headers, name: unknown): string[] {
  const key = keyOf(name);
  return listOf(headers).flatMap(([other, value]) => (other.toLowerCase() === key ? dated(value) : []));
}

function change(headers: Headers, list: Pair[]): void {
  if (immutable.has(headers)) throw new TypeError('immutable');
  lists.set(headers, list);
}

export class Headers {
  constructor(given: unknown = {}) {
    if (Object(given) !== given) throw new TypeError('Headers constructor: init is neither a sequence nor a record.');
    const pairs = Symbol.iterator in (given as object) ? [...(given as unknown[][])] : Object.entries(given as object);
    if (pairs.some((pair) => pair.length !== 2))
      throw new TypeError('Headers constructor: expected name/value pair to be length 2.');
    lists.set(
      this,
      pairs.map(([name, value]) => fieldOf(name, value)),
    );
  }

  append(name: unknown, value: unknown): void {
    change(this, [...listOf(this), fieldOf(name, value)]);
  }

  set(name: unknown, value: unknown): void {
    const field = fieldOf(name, value);
    this.delete(name);
    listOf(this).push(field);
  }

  delete(name: unknown): void {
    const key = keyOf(name);
    change(
      this,
      listOf(this).filter(([other]) => other.toLowerCase() !== key),
    );
  }

  get(name: unknown): string | null {
    const values = valuesOf(this, name);
    return values.length > 0 ? values.join(keyOf(name) === 'cookie' ? '; ' : ', ') : null;
  }

  has(name: unknown): boolean {
    return this.get(name) !== null;
  }

  getSetCookie(): string[] {
    return valuesOf(this, 'set-cookie');
  }

  *entries(): Generator<Pair> {
    for (const name of [...new Set(listOf(this).map(([spelled]) => spelled.toLowerCase()))].sort()) {
      for (const value of name === 'set-cookie' ? this.getSetCookie() : [this.get(name) as string]) yield [name, value];
    }
  }

  *keys(): Generator<string> {
    for (const [name] of this.entries()) yield name;
  }

  *values(): Generator<string> {
    for (const [, value] of this.entries()) yield value;
  }

  forEach(callback: Callable, receiver?: unknown): void {
    for (const [name, value] of this.entries()) callback.call(receiver, value, name, this);
  }

  [Symbol.iterator](): Generator<Pair> {
    return this.entries();
  }

  get [Symbol.toStringTag](): string {
    return 'Headers';
  }
}

/** Those of a response that has arrived. */
export function receivedHeaders(raw: RawHeaders): Headers {
  const headers = new Headers();
  lists.set(headers, pairsOf(raw));
  immutable.add(headers);
  return headers;
}
