import { replicaName } from '../../kit/protocol/vector.ts';
import { type Boundary, type Document, type Edit, ROOT } from './document.ts';

/** Blanks and control characters would vanish from a sentence, or drive the terminal. */
export function visible(char: string): string {
  if (char === ' ') return '␣';
  if (!/^[\p{C}\p{Z}]/u.test(char)) return char;
  return [...char].map((point) => `U+${point.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`).join(' ');
}

/** A character's glyph, with its id if another has the same glyph. */
export function charText(twin: Document, id: number): string {
  const char = twin.levels.find((level) => level.id === id)?.char;
  if (char === undefined || char === null) return `#${id}`;
  return twin.levels.some((level) => level.char === char && level.id !== id) ? `${visible(char)}#${id}` : visible(char);
}

function boundaryText(twin: Document, { side, id }: Boundary): string {
  if (id === ROOT) return `at the ${side === 'after' ? 'start' : 'end'} of the text`;
  return `${side} ${charText(twin, id)}`;
}

/** "inserts n after L" */
export function editText(twin: Document, edit: Edit): string {
  if (edit.op === 'delete') return `deletes ${charText(twin, edit.target)}`;
  if (edit.op === 'insert') {
    const place = edit.after === ROOT ? 'at the start' : `after ${charText(twin, edit.after)}`;
    return `inserts ${visible(edit.char)} ${place}`;
  }
  const [start, end] = [boundaryText(twin, edit.start), boundaryText(twin, edit.end)];
  return `${edit.action}s ${edit.type}, starting ${start} and ending ${end}`;
}

/** "insert of n" */
export function editNoun(twin: Document, edit: Edit): string {
  if (edit.op === 'insert') return `insert of ${visible(edit.char)}`;
  if (edit.op === 'delete') return `delete of ${charText(twin, edit.target)}`;
  return edit.action === 'add' ? `${edit.type} mark` : `removal of ${edit.type}`;
}

/** "B's insert of n" */
export const opNoun = (twin: Document, op: { author: number; edit: Edit }): string =>
  `${replicaName(op.author)}'s ${editNoun(twin, op.edit)}`;
