import { ascending, type Document, type Edit, type Insert, isInsert, isMark, ROOT, recordsOf } from './document.ts';
import { levelsOf, type Node, treeOf } from './tree.ts';

export interface Folded {
  readonly document: Document;
  /** Inserts that have no place, because their anchor has no record. */
  readonly unapplied: readonly Insert[];
}

function withInserts(document: Document, inserts: readonly Insert[]): Folded {
  const unapplied: Insert[] = [];
  if (inserts.length === 0) return { document, unapplied };
  const { root, nodes } = treeOf(document.levels);
  const anchors = new Map<number, Node>().set(ROOT, root);
  for (const node of nodes) if (node.char !== null) anchors.set(node.id, node);
  for (const insert of inserts) {
    const { id, after, char } = insert;
    if (anchors.has(id)) continue;
    const anchor = anchors.get(after);
    if (anchor) {
      const node: Node = { id, delta: id - after, char, children: [] };
      anchor.children.push(node);
      anchors.set(id, node);
    } else {
      unapplied.push(insert);
    }
  }
  return { document: { ...document, levels: levelsOf(root) }, unapplied };
}

function withDeletes(document: Document, edits: readonly Edit[]): Document {
  if (!edits.some(({ op }) => op === 'delete')) return document;
  const targets = new Set(document.deleted);
  for (const edit of edits) if (edit.op === 'delete') targets.add(edit.target);
  const ids = recordsOf(document).map(({ id }) => id);
  return { ...document, deleted: ids.filter((id) => targets.has(id)).sort(ascending) };
}

function withMarks(document: Document, edits: readonly Edit[]): Document {
  if (!edits.some(isMark)) return document;
  const byId = new Map([...edits.filter(isMark), ...document.marks].map((mark) => [mark.id, mark]));
  return { ...document, marks: [...byId.values()].sort((first, second) => first.id - second.id) };
}

/**
 * Applies edits in one pass over the document, however many they are. An insert must follow that of its anchor.
 * An edit whose record is already there changes nothing.
 */
export function fold(base: Document, edits: readonly Edit[]): Folded {
  const { document, unapplied } = withInserts(base, edits.filter(isInsert));
  return { document: withMarks(withDeletes(document, edits), edits), unapplied };
}
