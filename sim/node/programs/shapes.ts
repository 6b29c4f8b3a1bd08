// What Node's modules have, read from the Node that runs Weft. Whatever a stand-in lacks of this is refused by name.
import type { Member, Shape } from '../../actors/process/runtime/bundle.ts';

/** Loading these warns, or changes the host. They have a member of every name. */
const UNTOUCHED = /^(_|(domain|punycode|repl|sys|test|trace_events|wasi)\b)/;
/** The objects whose members are worth spelling out. */
const GROUPS = new Set(['promises', 'constants', 'signals', 'errno', 'types', 'strict', 'STATUS_CODES', 'codes']);
const OF_ANY_FUNCTION = new Set(['length', 'name', 'arguments', 'caller', 'constructor']);
/** Enough for a module, a class in it, and its prototype. */
const DEPTH = 3;

function memberOf(owner: object, key: string, depth: number, withConstants: boolean): Member | undefined {
  const isGroup = GROUPS.has(key) || key === 'prototype';
  const { get, enumerable } = Object.getOwnPropertyDescriptor(owner, key) as PropertyDescriptor;
  // To call a getter would load more of Node, or warn. Those with a capital give classes.
  if (get && !isGroup) return depth === DEPTH && /^[A-Z][a-z]/.test(key) ? 'function' : 'value';
  const value: unknown = Reflect.get(owner, key);
  if (value === undefined) return undefined;
  if (typeof value === 'function' || (isGroup && Object(value) === value)) {
    const members = depth > 1 ? shapeOf(value as object, depth - 1, withConstants) : {};
    const callable = typeof value === 'function';
    if (Object.keys(members).length > 0) return { members, callable };
    return callable ? 'function' : undefined;
  }
  const isPlain = [value].flat().every((part) => ['string', 'number', 'boolean'].includes(typeof part));
  if (isPlain && withConstants && enumerable) return { constant: value };
  return Object(value) === value ? 'object' : 'value';
}

function shapeOf(owner: object, depth: number, withConstants: boolean): Shape {
  // Only a module's own private members are in use, as `fs._toUnixTimestamp` is.
  const isPublic = (key: string): boolean => !OF_ANY_FUNCTION.has(key) && (depth === DEPTH || !key.startsWith('_'));
  const entries = Object.getOwnPropertyNames(owner)
    .filter(isPublic)
    .map((key) => [key, memberOf(owner, key, depth, withConstants)]);
  return Object.fromEntries(entries.filter(([, member]) => member !== undefined));
}

const known = new Map<string, Shape | null>();

/** By module, or `null` for one that cannot be looked at. */
export function shapesOf(names: readonly string[]): Record<string, Shape | null> {
  for (const name of names.filter((one) => !known.has(one))) {
    const exports = UNTOUCHED.test(name) ? undefined : process.getBuiltinModule(`node:${name}`);
    // The constants of `process` tell of the host.
    known.set(name, exports ? shapeOf(exports, DEPTH, name !== 'process') : null);
  }
  return Object.fromEntries(names.map((name) => [name, known.get(name) ?? null]));
}
