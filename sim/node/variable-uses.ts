// Which names a function's source uses, and how. A local name is not told from an outer one that is spelled the same,
// which at worst has the audit watch a variable in vain.
import { type AnyNode, type Options, parseExpressionAt } from 'acorn';
import { fullAncestor } from 'acorn-walk';
import type { Reading } from '../kernel/code-reader.ts';

export type Uses = Pick<Reading, 'names' | 'reads' | 'writes' | 'hasForIn'>;

const OPTIONS: Options = {
  ecmaVersion: 'latest',
  allowSuperOutsideMethod: true,
  allowImportExportEverywhere: true,
  checkPrivateFields: false,
};
const PATTERNS = ['ArrayPattern', 'ObjectPattern', 'Property', 'RestElement', 'AssignmentPattern'];

function parse(source: string): AnyNode | undefined {
  // The source of a method is no expression by itself.
  for (const text of [`(${source})`, `(class { ${source} })`]) {
    try {
      return parseExpressionAt(text, 0, OPTIONS);
    } catch {}
  }
  return undefined;
}

/** A loader may have turned `trusted(...)` into `(0, _weft.trusted)(...)`. */
function isTrusted(node: AnyNode): boolean {
  if (node.type !== 'CallExpression') return false;
  const callee = node.callee.type === 'SequenceExpression' ? node.callee.expressions.at(-1) : node.callee;
  const name = callee?.type === 'MemberExpression' ? callee.property : callee;
  return name?.type === 'Identifier' && name.name === 'trusted';
}

/** `path` leads from the function to a name, or to a member of one. */
function accessAt(path: readonly AnyNode[]): { isRead: boolean; isWritten: boolean } {
  const at = path.findLastIndex((node, index) => index < path.length - 1 && !PATTERNS.includes(node.type));
  const [outer, owner, target] = [path[at - 1], path[at], path[at + 1]];
  const isWritten =
    owner.type === 'UpdateExpression' || (owner.type === 'AssignmentExpression' && owner.left === target);
  const isPlain = owner.type === 'AssignmentExpression' && owner.operator === '=';
  return { isWritten, isRead: !isWritten || !(isPlain || outer?.type === 'ExpressionStatement') };
}

/** Undefined for native code. What stands inside `trusted(...)` is left out. */
export function usesIn(source: string): Uses | undefined {
  const root = parse(source);
  if (!root) return undefined;
  const names = new Map<string, Set<string>>();
  const [reads, writes] = [new Set<string>(), new Set<string>()];
  let hasForIn = false;
  fullAncestor(root, (node, _, path) => {
    hasForIn ||= node.type === 'ForInStatement';
    if (node.type !== 'Identifier' || path.some(isTrusted)) return;
    const members = names.get(node.name) ?? new Set();
    names.set(node.name, members);
    const parent = path[path.length - 2];
    const isOwner = parent.type === 'MemberExpression' && parent.object === node;
    if (isOwner && !parent.computed && parent.property.type === 'Identifier') members.add(parent.property.name);
    const { isRead, isWritten } = accessAt(isOwner ? path.slice(0, -1) : path);
    if (isRead) reads.add(node.name);
    if (isWritten && !isOwner) writes.add(node.name);
  });
  return { names, reads, writes, hasForIn };
}
