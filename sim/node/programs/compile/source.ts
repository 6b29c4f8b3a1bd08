import { type AnyNode, type Node, type Program, parse, tokenizer } from 'acorn';
import type { ScopeManager } from 'eslint-scope';
import MagicString from 'magic-string';

/** A node, and the nodes around it: the outermost first, and the node itself last. */
export type Visit = (node: AnyNode, path: readonly AnyNode[]) => void;

/** What eslint-scope takes for a node. */
export type ScopeNode = Parameters<ScopeManager['acquire']>[0];

/** A file's text, its syntax tree, and the edits that are made to it. */
export class Source {
  readonly text: string;
  readonly tree: Program;
  readonly edited: MagicString;

  constructor(text: string, sourceType: 'module' | 'commonjs') {
    this.text = text;
    this.tree = parse(text, { ecmaVersion: 'latest', sourceType, locations: true, ranges: true });
    this.edited = new MagicString(text);
    if (text.startsWith('#!')) this.edited.update(0, 2, '//');
  }

  get isModule(): boolean {
    return this.tree.sourceType === 'module';
  }

  /** Inner nodes are visited first, so each wrap goes around those before it. */
  wrap(node: Node, before: string, after: string): void {
    this.edited.prependRight(node.start, before).appendLeft(node.end, after);
  }

  /** Keeps what has been put around the range. */
  replace({ start, end }: { start: number; end: number }, text: string): void {
    this.edited.update(start, end, text);
  }

  /** The first such keyword or punctuator in a gap between nodes, where a comment may hold anything. */
  token(spelling: string, from: number, to: number): { start: number; end: number } | undefined {
    for (const { start, end } of tokenizer(this.text.slice(from, to), { ecmaVersion: 'latest' })) {
      if (this.text.slice(from + start, from + end) === spelling) return { start: from + start, end: from + end };
    }
    return undefined;
  }

  /** The same, where the grammar says that there is one. */
  certain(spelling: string, from: number, to: number): { start: number; end: number } {
    return this.token(spelling, from, to) as { start: number; end: number };
  }
}

/** Whether the node is assigned to, updated or deleted. */
export function isTarget(node: AnyNode, path: readonly AnyNode[]): boolean {
  const parent = path.at(-2) as AnyNode;
  switch (parent.type) {
    case 'AssignmentExpression':
    case 'AssignmentPattern':
    case 'ForInStatement':
    case 'ForOfStatement':
      return parent.left === node;
    case 'UnaryExpression':
      return parent.operator === 'delete';
    // The walk may pass over the properties of a pattern.
    case 'ObjectPattern':
      return !parent.properties.some((property) => property.type === 'Property' && property.key === node);
    case 'Property':
      return parent.value === node && path.at(-3)?.type === 'ObjectPattern';
    default:
      return ['UpdateExpression', 'ArrayPattern', 'RestElement'].includes(parent.type);
  }
}
