import { toJson } from './codec.ts';

const sorted = (_: string, part: unknown): unknown =>
  typeof part === 'object' && part !== null && !Array.isArray(part)
    ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1)))
    : part;

const texts = new WeakMap<object, string>();

/** The JSON of a value that never changes, with sorted keys. It orders values by content, where ids would order them by first sighting. */
export function textOf(value: object): string {
  let text = texts.get(value);
  if (text === undefined) {
    text = JSON.stringify(toJson(value, true), sorted);
    texts.set(value, text);
  }
  return text;
}

function asJson(value: unknown): unknown {
  return value === undefined || (typeof value === 'number' && !Number.isFinite(value)) ? null : value;
}

/** Whether two values are equal once saved in a scenario. */
export function sameJson(left: unknown, right: unknown): boolean {
  if (left === right) return true;
  if (typeof left !== 'object' || typeof right !== 'object' || !left || !right) return asJson(left) === asJson(right);
  if (Array.isArray(left) || Array.isArray(right)) {
    if (!Array.isArray(left) || !Array.isArray(right) || left.length !== right.length) return false;
    return left.every((item, index) => sameJson(item, right[index]));
  }
  const [first, second] = [left as Record<string, unknown>, right as Record<string, unknown>];
  for (const key in first) {
    if ((first[key] === undefined) !== (second[key] === undefined) || !sameJson(first[key], second[key])) return false;
  }
  for (const key in second) if (second[key] !== undefined && !Object.hasOwn(first, key)) return false;
  return true;
}
