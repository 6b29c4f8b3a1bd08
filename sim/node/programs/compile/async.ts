// A native `await` would wait on the host's queue. So each async function becomes a generator that yields what it
// awaits, and `$weft.async` wraps it in a function that drives it on the process's own promises. A method stays a
// method until its class or object is made, so `super`, private names and parameters need no rewriting.
import type { Function as AnyFunction, AnyNode, ArrowFunctionExpression, ForOfStatement } from 'acorn';
import type { ScopeManager } from 'eslint-scope';
import { ASYNC_MARKS } from '../../../actors/process/runtime/bundle.ts';
import { type Harmless, isFunction } from './harmless.ts';
import type { Lexical } from './lexical.ts';
import type { ScopeNode, Source, Visit } from './source.ts';

export const DEFAULT_EXPORT = '$weftDefault';

function isAsyncMethod(node: AnyNode): boolean {
  const isMethod = node.type === 'MethodDefinition' || (node.type === 'Property' && node.method);
  return isMethod && isFunction(node.value) && node.value.async;
}

/** The name that an anonymous function takes from its place, as an expression. */
function inferredName(source: Source, node: AnyNode, parent: AnyNode): string {
  if (parent.type === 'ExportDefaultDeclaration') return '"default"';
  if ((parent.type === 'Property' || parent.type === 'PropertyDefinition') && parent.value === node) {
    const { key, computed } = parent;
    if (key.type === 'Literal') return JSON.stringify(String(key.value));
    if (!computed) return JSON.stringify(source.text.slice(key.start, key.end));
    if (parent.type === 'PropertyDefinition') return '""';
    source.wrap(key, '$weft.key=(', ')');
    return '$weft.key';
  }
  const isAssigned =
    parent.type === 'AssignmentPattern' ||
    (parent.type === 'AssignmentExpression' && ['=', '&&=', '||=', '??='].includes(parent.operator));
  const target = parent.type === 'VariableDeclarator' ? parent.id : isAssigned ? parent.left : undefined;
  return JSON.stringify(target?.type === 'Identifier' ? target.name : '');
}

function lowerArrow(source: Source, node: ArrowFunctionExpression): void {
  const { start, end, params, body } = node;
  source.replace({ start, end: start + 'async'.length }, 'function*');
  if (params.length === 1 && !source.token('(', start, params[0].start)) source.wrap(params[0], '(', ')');
  source.replace(source.certain('=>', params.at(-1)?.end ?? start, body.start), node.expression ? '{return(' : '');
  if (node.expression) source.edited.appendLeft(end, `)${ASYNC_MARKS.function}}`);
}

/**
 * The loop stays a `for ... of`, with its bindings and labels, but over one value at a time. A `while` around it goes on
 * for as long as the body ends normally or with `continue`.
 */
function lowerLoop(source: Source, node: ForOfStatement, labelled: AnyNode): void {
  source.replace(source.certain('await', node.start, node.left.start), '');
  if (node.left.type === 'Identifier') source.wrap(node.left, '(', ')');
  source.wrap(node.right, 'yield*$weftLoop.step($weftLoop.hasBegun||(', '))');
  source.wrap(
    labelled,
    '{const $weftLoop=$weft.forAwait();try{while($weftLoop.goesOn)',
    '}catch($weftError){yield*$weftLoop.fail($weftError)}finally{yield*$weftLoop.close()}}',
  );
}

/** `prologue` is given the statements that must run before any of an ES module's, even before its imports' do. */
export function asyncFunctions(
  source: Source,
  manager: ScopeManager,
  lexical: Lexical,
  harmless: Harmless,
  prologue: string[],
): Visit {
  const { edited } = source;

  /** A declaration can be called from the start of its block, so it is wrapped there. */
  function wrapDeclared(name: string, path: readonly AnyNode[]): void {
    const statement = `${name}=$weft.async(${name}${name === DEFAULT_EXPORT ? ',"default"' : ''});`;
    const block = path.findLast(({ type }) =>
      ['Program', 'BlockStatement', 'StaticBlock', 'SwitchStatement'].includes(type),
    );
    if (block?.type === 'Program' && source.isModule) return void prologue.push(statement);
    const lists =
      block?.type === 'SwitchStatement'
        ? block.cases.map((one) => one.consequent)
        : [(block as { body: AnyNode[] }).body];
    for (const list of lists) {
      const first = list.find((one) => !('directive' in one));
      if (first) edited.appendLeft(first.start, statement);
    }
  }

  function lowerFunction(node: AnyNode & AnyFunction, path: readonly AnyNode[]): void {
    const parent = path.at(-2) as AnyNode;
    if (!node.expression) edited.prependRight(node.end - 1, ASYNC_MARKS[node.generator ? 'generator' : 'function']);
    if (isAsyncMethod(parent) && 'value' in parent && parent.value === node) return;
    if (node.type === 'ArrowFunctionExpression') lowerArrow(source, node);
    else {
      const { end } = source.certain('function', node.start, node.body.start);
      source.replace({ start: node.start, end }, node.generator ? 'function' : 'function*');
    }
    if (node.type === 'FunctionDeclaration') wrapDeclared(node.id?.name ?? DEFAULT_EXPORT, path);
    else if (!node.id) {
      source.wrap(node, '($weft.async(', `,${inferredName(source, node, parent)},${lexical.receiverOf(node)}))`);
    } else {
      // Inside, its name must mean the wrapper.
      const { name } = node.id;
      const [own] = manager.getDeclaredVariables(node as ScopeNode);
      source.replace(node.id, '');
      if (own.references.length === 0) source.wrap(node, '($weft.async(', `,"${name}"))`);
      else source.wrap(node, `((()=>{const ${name}=$weft.async(`, `,"${name}");return ${name}})())`);
    }
  }

  function lowerMethod(node: AnyNode & { key: AnyNode; value: AnyFunction; static?: boolean }): void {
    source.replace(source.certain('async', node.start, node.key.start), node.value.generator ? '' : '*');
    if (node.key.type !== 'PrivateIdentifier') return;
    // A private method cannot be replaced, so a getter takes its name.
    const name = `#${node.key.name}`;
    source.replace(node.key, `${name}$weft`);
    const getter = `get ${name}(){return $weft.privateAsync(this.${name}$weft,"${name}")}`;
    edited.appendLeft(node.end, node.static ? `static ${getter}` : getter);
  }

  const inAsyncGenerator = (path: readonly AnyNode[]): boolean => {
    const inside = path.findLast(isFunction);
    return inside?.async === true && inside.generator;
  };

  return (node, path) => {
    if (isFunction(node) && node.async) lowerFunction(node, path);
    else if (isAsyncMethod(node)) lowerMethod(node as Parameters<typeof lowerMethod>[0]);
    else if (node.type === 'ObjectExpression' && node.properties.some(isAsyncMethod)) {
      source.wrap(node, '($weft.methods(', '))');
    } else if (node.type === 'ClassBody' && node.body.some(isAsyncMethod)) {
      edited.appendLeft(node.start + 1, 'static{$weft.methods(this);$weft.methods(this.prototype)}');
    } else if (node.type === 'AwaitExpression') {
      source.replace({ start: node.start, end: node.start + 'await'.length }, '(yield $weft.await(');
      edited.appendLeft(node.end, harmless.isAfter(path) ? ',true))' : '))');
    } else if (node.type === 'YieldExpression' && node.delegate && node.argument && inAsyncGenerator(path)) {
      source.wrap(node.argument, '$weft.delegate((', '))');
    } else if (node.type === 'ReturnStatement' && node.argument && inAsyncGenerator(path)) {
      source.wrap(node.argument, '(yield $weft.await((', ')))');
    } else if (path.at(-2)?.type !== 'LabeledStatement') {
      let loop = node;
      while (loop.type === 'LabeledStatement') loop = loop.body;
      if (loop.type === 'ForOfStatement' && loop.await) lowerLoop(source, loop, node);
    }
  };
}
