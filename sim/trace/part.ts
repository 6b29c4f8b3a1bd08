// Data that gives only part of a value. An object stands for any that has its fields, and a list for one of its length.
// An object without fields would then stand for everything and check nothing, so it stands for an empty object.
import { sameJson } from '../kernel/json.ts';
import { isRecord } from '../model/input.ts';

export interface Difference {
  readonly path: readonly (string | number)[];
  readonly given: unknown;
  readonly actual: unknown;
}

export const hasFields = (record: object): boolean => Object.values(record).some((part) => part !== undefined);

/** The first place where `actual` lacks what `given` has. */
export function differenceOf(actual: unknown, given: unknown): Difference | undefined {
  const isList = Array.isArray(given) && Array.isArray(actual) && given.length === actual.length;
  const isPart = isRecord(given) && isRecord(actual) && hasFields(given);
  if (!isList && !isPart) {
    return actual !== undefined && sameJson(given, actual) ? undefined : { path: [], given, actual };
  }
  const fields = actual as Record<string, unknown>;
  for (const [key, part] of Object.entries(given as object)) {
    // JSON has no undefined: it leaves such a field out, and writes null for such an item.
    const found = isList ? (fields[key] ?? null) : Object.hasOwn(fields, key) ? fields[key] : undefined;
    const inner = part === undefined ? undefined : differenceOf(found, part);
    if (inner) return { ...inner, path: [isList ? Number(key) : key, ...inner.path] };
  }
  return undefined;
}

export const hasPart = (actual: unknown, given: unknown): boolean => differenceOf(actual, given) === undefined;

/** The difference as a sentence. `name` is what the whole value is called. */
export function mismatch(actual: unknown, given: unknown, name: string): string | undefined {
  const found = differenceOf(actual, given);
  if (!found) return undefined;
  const place = [name, ...found.path].join('.');
  return `Expected ${place} to be ${JSON.stringify(found.given)}, but it is ${JSON.stringify(found.actual)}.`;
}

/** The number of leaves on which two pieces of data agree. */
export function likeness(first: unknown, second: unknown): number {
  if (typeof first !== 'object' || typeof second !== 'object' || !first || !second) return Number(first === second);
  const others = second as Record<string, unknown>;
  return Object.entries(first).reduce((sum, [key, value]) => sum + likeness(value, others[key]), 0);
}
