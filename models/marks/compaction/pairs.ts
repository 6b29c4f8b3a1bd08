import { type Document, type Edit, isInsert, isMark, type Mark, recordsOf } from '../document/document.ts';

/** An add, and a newer remove of the same type with the same boundaries. */
export interface Pair {
  readonly add: Mark;
  readonly remove: Mark;
}

/** True if the pair may go. `document` is as it was before this cut dropped anything. */
export type PairGuard = (pair: Pair, document: Document, declared: readonly Edit[]) => boolean;

const isBeatenBy = (remove: Mark, mark: Mark): boolean => mark.type === remove.type && mark.id < remove.id;

// The add grows over a character in the window and the remove does not, so the two do not cancel.
const isInWindow = ({ add, remove }: Pair, id: number): boolean => add.id < id && id < remove.id;

/** A3's guard (alpha), settledness. */
export const beatsNoDeclaredMark: PairGuard = ({ remove }, _document, declared) =>
  !declared.some((edit) => isMark(edit) && isBeatenBy(remove, edit));

/** A3's guard (iii), shadowing. */
export const shadowsNoOtherMark: PairGuard = ({ add, remove }, { marks }) =>
  !marks.some((mark) => mark.id !== add.id && isBeatenBy(remove, mark));

/** A3's guard (beta), the growth window: here among settled ids, and below among declared ones. */
export const hasNoRecordInWindow: PairGuard = (pair, document) =>
  !recordsOf(document).some(({ id }) => isInWindow(pair, id));

export const hasNoDeclaredInsertInWindow: PairGuard = (pair, _document, declared) =>
  !declared.some((edit) => isInsert(edit) && isInWindow(pair, edit.id));

/** Each remove is tried with the newest add that it mirrors and that no other remove took. */
export function droppablePairs(document: Document, declared: readonly Edit[], guards: readonly PairGuard[]): Pair[] {
  const unpaired = new Map<string, Mark[]>();
  const pairs: Pair[] = [];
  for (const mark of document.marks) {
    const shape = `${mark.start.id} ${mark.start.side} ${mark.end.id} ${mark.end.side} ${mark.type}`;
    const adds = unpaired.get(shape) ?? [];
    unpaired.set(shape, adds);
    const add = adds.at(-1);
    if (mark.action === 'add') {
      adds.push(mark);
    } else if (add && guards.every((allows) => allows({ add, remove: mark }, document, declared))) {
      pairs.push({ add, remove: mark });
      adds.pop();
    }
  }
  return pairs;
}
