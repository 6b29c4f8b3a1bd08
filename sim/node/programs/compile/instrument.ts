// What lets the sandbox stop code and follow it: fuel in every loop, a way out through every `catch`, notice of every
// object that is changed, and in the user's own files and the packages that they import, the line of each statement, call
// and `await`. A stack trace would lose that line at the first `await`.
import type { AnyNode, Node } from 'acorn';
import { isTarget, type Source, type Visit } from './source.ts';

/** The number of a node's line among the program's places, if its file is followed. */
export type PlaceOf = (node: Node, within?: string) => number | undefined;

/** How a file's lines are followed. */
export interface Lines {
  readonly placeOf: PlaceOf;
  readonly isPackage?: boolean;
}

const LOOPS = new Set(['ForStatement', 'ForInStatement', 'ForOfStatement', 'WhileStatement', 'DoWhileStatement']);
const SIMPLE = ['ExpressionStatement', 'VariableDeclaration', 'ReturnStatement', 'ThrowStatement'];
const MARKED = new Set([...SIMPLE, 'IfStatement', 'ExportNamedDeclaration', ...LOOPS]);
const ENDED = new Set([...SIMPLE, 'BreakStatement', 'ContinueStatement', 'PropertyDefinition']);

/** The name of the nearest function around a node that has one: its own, or that of its method, key or variable. */
function functionAround(path: readonly AnyNode[]): string | undefined {
  for (let at = path.length - 1; at > 0; at--) {
    const node = path[at];
    if (!('generator' in node)) continue;
    // esbuild wraps a function in a call that keeps its name.
    const isWrapped = (parent: AnyNode): boolean =>
      parent.type === 'CallExpression' && 'name' in parent.callee && parent.callee.name === '__name';
    const holder = path[at - (isWrapped(path[at - 1]) ? 2 : 1)];
    const name =
      node.id ?? ('key' in holder ? holder.key : holder.type === 'VariableDeclarator' ? holder.id : undefined);
    if (name && 'name' in name) return name.name;
  }
  return undefined;
}

/** An edit may put a bracket at the start of the next statement, so no semicolon is left to be inferred. */
export function semicolons(source: Source): Visit {
  return (node, path) => {
    if (!ENDED.has(node.type) || source.text[node.end - 1] === ';') return;
    const parent = path.at(-2) as AnyNode;
    const isInHead = LOOPS.has(parent.type) && 'body' in parent && parent.body !== node;
    if (!isInHead) source.edited.appendLeft(node.end, ';');
  };
}

export function instrumentation(source: Source, { placeOf, isPackage }: Lines): Visit {
  const { edited } = source;
  return (node, path) => {
    if ('body' in node && LOOPS.has(node.type))
      source.wrap(node.body as Node, '{if(--$weft.fuel<0)$weft.refuel();', '}');
    if (node.type === 'CatchClause') edited.prependLeft(node.body.start + 1, '$weft.alive();');
    if (
      node.type === 'MemberExpression' &&
      node.object.type !== 'Super' &&
      node.property.type !== 'PrivateIdentifier'
    ) {
      if (isTarget(node, path)) source.wrap(node.object, '$weft.changing((', '))');
    }
    if (node.type === 'TryStatement' && !isPackage && placeOf(node, functionAround(path)) !== undefined) {
      source.wrap(node.block, '{try', 'catch($weftError){throw $weft.thrown($weftError)}}');
    }
    if (node.type === 'AwaitExpression') {
      const line = placeOf(node, functionAround(path));
      if (line !== undefined) source.wrap(node.argument, `$weft.${isPackage ? 'inside' : 'awaitAt'}(${line},(`, '))');
    }
    if (node.type === 'CallExpression' || node.type === 'NewExpression') {
      const { callee } = node;
      const line = placeOf(callee.type === 'MemberExpression' ? callee.property : node, functionAround(path));
      const last = node.arguments.at(-1);
      // As a last argument, since the others may run other lines. A package's code may be hot, and a spread is slow.
      if (line !== undefined && isPackage) {
        if (last) source.wrap(last.type === 'SpreadElement' ? last.argument : last, `$weft.inside(${line},(`, '))');
      } else if (line !== undefined && (last || source.token('(', callee.end, node.end))) {
        const comma = last && !source.token(',', last.end, node.end) ? ',' : '';
        edited.prependRight(node.end - 1, `${comma}...$weft.at(${line})`);
      }
    }
  };
}

export function statementLines(source: Source, { placeOf, isPackage }: Lines): Visit {
  return (node, path) => {
    if (!MARKED.has(node.type) || 'directive' in node) return;
    if (!['Program', 'BlockStatement', 'SwitchCase'].includes(path.at(-2)?.type ?? '')) return;
    const line = placeOf(node, functionAround(path));
    if (line !== undefined) source.edited.prependRight(node.start, `$weft.${isPackage ? 'inside' : 'at'}(${line});`);
  };
}
