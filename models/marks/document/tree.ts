import { type Level, ROOT } from './document.ts';

/** A level while a document is being rebuilt. Real documents are as deep as they are long, so nothing here recurses. */
export interface Node {
  readonly id: number;
  delta: number;
  char: string | null;
  children: Node[];
  /** Used again if nothing changed, so that successive documents share structure. */
  readonly source?: Level;
}

export interface Tree {
  readonly root: Node;
  /** All but the root, in birth order. */
  readonly nodes: readonly Node[];
}

export function treeOf(levels: readonly Level[]): Tree {
  const root: Node = { id: ROOT, delta: 0, char: null, children: [] };
  const path = [root];
  const nodes = levels.map((source) => {
    const node: Node = { id: source.id, delta: source.delta, char: source.char, children: [], source };
    path[source.depth].children.push(node);
    path[source.depth + 1] = node;
    return node;
  });
  return { root, nodes };
}

/** Last in reading order first. Deltas tie only after an unsound compaction. */
export function byRisingDelta(first: Node, second: Node): number {
  return first.delta - second.delta || first.id - second.id;
}

/** Lists the tree in birth order, which only the deltas decide. */
export function levelsOf(root: Node): Level[] {
  const levels: Level[] = [];
  const pending: Node[] = [];
  const depths: number[] = [];
  const schedule = ({ children }: Node, depth: number): void => {
    if (children.length > 1) children.sort(byRisingDelta);
    for (const child of children) {
      pending.push(child);
      depths.push(depth);
    }
  };
  schedule(root, 0);
  for (let node = pending.pop(); node; node = pending.pop()) {
    const depth = depths.pop() as number;
    const { id, delta, char, source } = node;
    const unchanged = source?.depth === depth && source.delta === delta && source.char === char;
    levels.push(unchanged ? source : { id, depth, delta, char });
    schedule(node, depth + 1);
  }
  return levels;
}
