// What counts as a slip in typing a name.
import { distance } from 'fastest-levenshtein';

/** Whether two names differ by case, punctuation, order or a letter or two. Numbered names are different on purpose. */
export function resembles(name: string, other: string): boolean {
  const [first, second] = [name, other].map((text) => text.toLowerCase().replace(/[\W_]/g, ''));
  if (first !== second && first.replace(/\d/g, '') === second.replace(/\d/g, '')) return false;
  const lettersOf = (text: string): string => [...text].sort().join('');
  return lettersOf(first) === lettersOf(second) || distance(first, second) <= Math.min(2, first.length / 3);
}

/** The name in another case, without one of its letters, or with two of them swapped. */
export function slipsOf(name: string): string[] {
  const edits = [...name].flatMap((letter, at) => {
    const [before, after] = [name.slice(0, at), name.slice(at + 1)];
    return [before + after, before + after.slice(0, 1) + letter + after.slice(1)];
  });
  return [name.toLowerCase(), name.toUpperCase(), name.charAt(0).toUpperCase() + name.slice(1), ...edits];
}
