// The names that coverage goes by, and what counts as a slip in typing one.
import { distance } from 'fastest-levenshtein';
import type { Machine } from '../../model/state.ts';
import { sourceOf } from '../code-reader.ts';

/** The strings in some code that could be names. It may err either way, so they serve only as candidates. */
export const quotedIn = (code: readonly unknown[]): string[] =>
  sourceOf(code)
    .split(/['"`]/)
    .filter((text) => /^[\p{L}\d_ .:/-]+$/u.test(text));

/** A machine as every part of a search knows it. Many have no id. */
export const nameOf = ({ id, states, events }: Machine): string => `${id}(${Object.keys(states)};${events})`;

/** Whether two names differ by case, punctuation, order or a letter or two. Numbered names are different on purpose. */
export function resembles(name: string, other: string): boolean {
  const [first, second] = [name, other].map((text) => text.toLowerCase().replace(/[\W_]/g, ''));
  if (first !== second && first.replace(/\d/g, '') === second.replace(/\d/g, '')) return false;
  const lettersOf = (text: string): string => [...text].sort().join('');
  return lettersOf(first) === lettersOf(second) || distance(first, second) <= Math.min(2, first.length / 3);
}
