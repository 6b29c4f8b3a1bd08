import { originalPositionFor, type TraceMap } from '@jridgewell/trace-mapping';
import { type AnyNode, type Node, parse } from 'acorn';
import { fullAncestor } from 'acorn-walk';
import MagicString from 'magic-string';
import type { Place } from '../../actors/process/runtime/bundle.ts';

const LOOPS = new Set(['ForStatement', 'ForInStatement', 'ForOfStatement', 'WhileStatement', 'DoWhileStatement']);
const MARKED = new Set(['ExpressionStatement', 'VariableDeclaration', 'ReturnStatement', 'IfStatement', ...LOOPS]);

/**
 * Adds to a bundle what lets the sandbox stop it and follow it: fuel in every loop, a way out through every `catch`, and
 * in the user's own files, the line of each statement and call. A stack trace would lose that line at the first `await`.
 */
export function instrument(
  text: string,
  map: TraceMap,
  isOwn: (file: string) => boolean,
): { text: string; places: Place[] } {
  const edited = new MagicString(text);
  const numbers = new Map<string, number>();
  const places: Place[] = [];

  function placeNumber({ loc }: Node): number | undefined {
    const { source: file, line } = originalPositionFor(map, (loc as NonNullable<Node['loc']>).start);
    if (file === null || !isOwn(file)) return undefined;
    const key = `${file}:${line}`;
    if (!numbers.has(key)) numbers.set(key, places.push({ file, line }) - 1);
    return numbers.get(key);
  }
  // Inner nodes are visited first, so each wrap goes around those before it.
  const wrap = (node: Node, before: string, after: string): unknown =>
    edited.prependRight(node.start, before).appendLeft(node.end, after);

  function visit(node: AnyNode, ancestors: readonly AnyNode[]): void {
    if ('body' in node && LOOPS.has(node.type)) wrap(node.body as Node, '{if(--$fuel<0)$fuel=$weft.refuel();', '}');
    if (node.type === 'CatchClause') edited.appendLeft(node.body.start + 1, '$weft.alive();');
    if (node.type === 'ReturnStatement' && node.argument) {
      // The sandbox's async generators cannot tell `return` from `return undefined`, which takes a microtask longer.
      const inside = ancestors.findLast((ancestor) => 'generator' in ancestor);
      if (inside && 'generator' in inside && inside.generator && inside.async) wrap(node.argument, 'await(', ')');
    }
    if (node.type === 'TryStatement' && placeNumber(node) !== undefined) {
      wrap(node.block, '{try', 'catch($error){throw $weft.thrown($error)}}');
    }
    if (node.type === 'CallExpression' || node.type === 'NewExpression') {
      const { callee } = node;
      const isHelper = callee.type === 'Identifier' && /^(__|eval$|require_|init_)/.test(callee.name);
      const line = isHelper ? undefined : placeNumber(callee.type === 'MemberExpression' ? callee.property : node);
      // As a last argument, since the others may run other lines.
      if (line !== undefined)
        edited.prependRight(node.end - 1, `${node.arguments.length > 0 ? ',' : ''}...$weft.at(${line})`);
    }
    const isDirective = node.type === 'ExpressionStatement' && node.directive !== undefined;
    if (MARKED.has(node.type) && !isDirective && ancestors.at(-2)?.type === 'BlockStatement') {
      const line = placeNumber(node);
      if (line !== undefined) edited.prependRight(node.start, `$weft.at(${line});`);
    }
  }

  const program = parse(text, { ecmaVersion: 'latest', sourceType: 'module', locations: true });
  fullAncestor(program, (node, _, ancestors) => visit(node as AnyNode, ancestors as AnyNode[]));
  return { text: edited.toString(), places };
}
