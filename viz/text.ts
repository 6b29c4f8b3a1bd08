import { stemmer } from 'stemmer';

export { count } from '../sim/viewer.ts';

/** As one would type it: "x₆" is "x6", and "É" is "e". */
const typed = (text: string): string =>
  text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .toLowerCase();

/** Whether the text has every word of the query, or its stem: "fencing" finds "fence". */
export function hasWords(text: string, query: string): boolean {
  const searched = typed(text);
  return typed(query)
    .split(/\s+/)
    .every((word) => searched.includes(word) || searched.includes(stemmer(word)));
}

/** A parameter's value as one would type it after `--set`. */
export function spelled(value: unknown): string {
  return typeof value === 'string' ? value : (JSON.stringify(value) ?? '');
}
