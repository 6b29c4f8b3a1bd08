import { type Fields, sortedKeys, toJson } from './codec.ts';

/** A copy, as a replacer would slow `JSON.stringify` down several times. */
function sorted(part: unknown): unknown {
  if (typeof part !== 'object' || part === null) return part;
  if (Array.isArray(part)) return part.map(sorted);
  if (Object.hasOwn(part, '__proto__'))
    return Object.fromEntries(sortedKeys(part).map((key) => [key, sorted((part as Fields)[key])]));
  const copy: Fields = {};
  for (const key of sortedKeys(part)) copy[key] = sorted((part as Fields)[key]);
  return copy;
}

const texts = new WeakMap<object, string>();

/** The JSON of a value that never changes, with sorted keys. It orders values by content, where ids would order them by first sighting. */
export function canonicalJson(value: object): string {
  let text = texts.get(value);
  if (text === undefined) {
    text = JSON.stringify(sorted(toJson(value, true)));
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
