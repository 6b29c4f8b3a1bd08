import { type Document, type Edit, type Mark, shapeOf } from '../document/document.ts';

/** An add, and a newer remove of the same type with the same boundaries. */
export interface Pair {
  readonly add: Mark;
  readonly remove: Mark;
}

/** True if the pair may go. `document` is as it was before this cut dropped anything. */
export type PairGuard = (pair: Pair, document: Document, declared: readonly Edit[]) => boolean;

/** Each remove is tried with the newest add that it mirrors and that no other remove took. */
export function droppablePairs(document: Document, declared: readonly Edit[], allows: PairGuard): Pair[] {
  const unpaired = new Map<string, Mark[]>();
  const pairs: Pair[] = [];
  for (const mark of document.marks) {
    const shape = shapeOf(mark);
    const adds = unpaired.get(shape) ?? [];
    unpaired.set(shape, adds);
    const add = adds.at(-1);
    if (mark.action === 'add') {
      adds.push(mark);
    } else if (add && allows({ add, remove: mark }, document, declared)) {
      pairs.push({ add, remove: mark });
      adds.pop();
    }
  }
  return pairs;
}
