import { type Document, type Edit, type Level, ROOT } from '../document/document.ts';
import { byRisingDelta, levelsOf, type Node, treeOf } from '../document/tree.ts';
import { compose } from './maps.ts';
import { droppablePairs, type Pair } from './pairs.ts';
import type { CompactionRules } from './rules.ts';

export interface Compaction {
  /** Its `deleted` are the dead records that were retained. */
  readonly document: Document;
  readonly droppedPairs: readonly Pair[];
  readonly droppedRecords: readonly number[];
  /** The anchors whose children, one or more, kept their deltas. */
  readonly frozen: readonly number[];
}

function renumber(
  levels: readonly Level[],
  dropped: ReadonlySet<number>,
  toFreeze: ReadonlySet<number>,
  { vacate, rank }: CompactionRules,
): { levels: Level[]; frozen: number[] } {
  const { root, nodes } = treeOf(levels);
  const frozen: number[] = [];
  const isVacant = (node: Node): boolean => node.char === null;
  // Children come before their parent, so that a vacant node knows whether anything is left below it.
  for (const node of [root, ...nodes].reverse()) {
    if (dropped.has(node.id)) node.char = null;
    if (node.children.some(isVacant)) {
      node.children = node.children.flatMap((child) => (isVacant(child) ? vacate(child) : child));
    }
  }
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node.children.length === 0) continue;
    for (const child of node.children) pending.push(child);
    if (toFreeze.has(node.id) && (node.id === ROOT || !isVacant(node))) {
      frozen.push(node.id);
    } else {
      for (const [index, child] of node.children.sort(byRisingDelta).entries()) child.delta = rank(index);
    }
  }
  return { levels: levelsOf(root), frozen };
}

function withoutPairs(document: Document, pairs: readonly Pair[]): Document {
  if (pairs.length === 0) return document;
  const paired = new Set(pairs.flatMap(({ add, remove }) => [add, remove]));
  return { ...document, marks: document.marks.filter((mark) => !paired.has(mark)) };
}

/** Compacts a document all of whose edits are settled. `declared` are the edits that may still arrive from before. */
export function compact(settled: Document, declared: readonly Edit[], rules: CompactionRules): Compaction {
  const droppedPairs = rules.pairGuard ? droppablePairs(settled, declared, rules.pairGuard) : [];
  const marks = rules.rewrite(withoutPairs(settled, droppedPairs), declared);

  const rewritten = marks === settled.marks ? settled : { ...settled, marks };
  const kept = new Set<number>();
  for (const rule of rules.keep) for (const id of rule(rewritten, declared)) kept.add(id);
  const droppedRecords = settled.deleted.filter((id) => !kept.has(id));
  const { levels, frozen } = renumber(settled.levels, new Set(droppedRecords), new Set(rules.freeze(declared)), rules);
  const deleted = settled.deleted.filter((id) => kept.has(id));
  const compacted = { ...settled, levels, deleted, marks };
  const composedMap = settled.composedMap && compose(settled.composedMap, settled, compacted, rules.composedDomain);
  return { document: composedMap ? { ...compacted, composedMap } : compacted, droppedPairs, droppedRecords, frozen };
}

/** What `compact` reported, from the documents before and after it. */
export function compactionBetween(settled: Document, document: Document, toFreeze: readonly number[]): Compaction {
  const [records, marks] = [new Set(document.deleted), new Set(document.marks.map(({ id }) => id))];
  const { root, nodes } = treeOf(document.levels);
  const parents = [root, ...nodes.filter(({ char }) => char !== null)].filter(({ children }) => children.length > 0);
  return {
    document,
    droppedPairs: droppablePairs(
      { ...settled, marks: settled.marks.filter(({ id }) => !marks.has(id)) },
      [],
      () => true,
    ),
    droppedRecords: settled.deleted.filter((id) => !records.has(id)),
    frozen: parents.map(({ id }) => id).filter((id) => toFreeze.includes(id)),
  };
}
