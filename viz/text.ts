export { count } from '../sim/viewer.ts';

/** Whether the text has every word of the query, in any letter case. */
export function hasWords(text: string, query: string): boolean {
  const lower = text.toLowerCase();
  return query
    .toLowerCase()
    .split(/\s+/)
    .every((word) => lower.includes(word));
}

/** A parameter's value as one would type it after `--set`. */
export function spelled(value: unknown): string {
  return typeof value === 'string' ? value : (JSON.stringify(value) ?? '');
}
