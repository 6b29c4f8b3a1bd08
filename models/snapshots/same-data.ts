import { compareNames } from './rules/names.ts';

function canonicalText(data: unknown): string {
  return JSON.stringify(data, (_, value) =>
    value?.constructor === Object
      ? Object.entries(value).sort(([first], [second]) => compareNames(first, second))
      : value,
  );
}

/** Equal as JSON, whatever the order of keys. */
export function sameData(first: unknown, second: unknown): boolean {
  return canonicalText(first) === canonicalText(second);
}
