// Where an editor puts anchors under `spans=peritext`. The rules are those of inkandswitch/peritext at commit 89c162d:
// `changeMark` in src/peritext.ts, `getListElementId` in src/micromerge.ts, and `inclusive` in src/schema.ts.
import { type Document, isMirror, type Mark, ROOT, recordsOf } from './document.ts';

/** A mark that grows ends before the next character, so that it takes in what is typed at its end. */
export const grows = (markType: string): boolean => markType !== 'link' && markType !== 'comment';

/** The marks whose tombstones typing passes over. */
const PASSED = {
  // Peritext's own rule: a removal counts too, and so does a mark that was removed.
  'any-mark': (marks) => marks,
  // A repair: no cut can drop these marks, so it makes no difference whether a replica has compacted.
  'standing-add': (marks) =>
    marks.filter((mark) => mark.action === 'add' && !marks.some((other) => isMirror(other, mark))),
} satisfies Record<string, (marks: readonly Mark[]) => readonly Mark[]>;

export type TombstoneRule = keyof typeof PASSED;

export const TOMBSTONE_RULES = Object.keys(PASSED) as TombstoneRule[];

/**
 * The anchor of what is typed after the character `id`. Of the dead characters that follow it, that is the last with a
 * mark's boundary after it, if any: so a link whose last character is deleted still does not grow.
 */
export function typingAnchor(document: Document, id: number, rule: TombstoneRule): number {
  if (id === ROOT || document.deleted.length === 0) return id;
  const boundaries = PASSED[rule](document.marks).flatMap(({ start, end }) => [start, end]);
  const ids = recordsOf(document).map((record) => record.id);
  let anchor = id;
  for (const next of ids.slice(ids.indexOf(id) + 1)) {
    if (!document.deleted.includes(next)) break;
    if (boundaries.some((boundary) => boundary.id === next && boundary.side === 'after')) anchor = next;
  }
  return anchor;
}
