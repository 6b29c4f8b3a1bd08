import { randomInt, randomLcg } from 'd3';
import type { EditingTrace, Patch } from './trace.ts';

const LETTERS = [...'abcdefgh é😀\n'];

/** A made-up typist who mostly types on, sometimes deletes, and now and then moves back over the last page. */
export function generateTrace(length: number, seed = 1): EditingTrace {
  const random = randomLcg(seed);
  const below = (limit: number): number => randomInt.source(random)(limit)();
  const text: string[] = [];
  let cursor = 0;
  const patches = Array.from({ length }, (): Patch => {
    if (random() < 0.02) cursor = text.length - below(Math.min(text.length, 2000) + 1);
    const deleted = random() < 0.15 ? Math.min(cursor, 1 + below(3)) : 0;
    const typed = deleted > 0 ? [] : [LETTERS[below(LETTERS.length)]];
    const position = cursor - deleted;
    text.splice(position, deleted, ...typed);
    cursor = position + typed.length;
    return [position, deleted, typed.join('')];
  });
  return { startContent: '', endContent: text.join(''), patches };
}
