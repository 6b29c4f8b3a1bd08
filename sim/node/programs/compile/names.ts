// Names that mean something outside the file. A global is looked up on the process's own `globalThis`. An imported name
// is bound to a function that reads the exporter's variable, so that it stays live and keeps its dead zone.
import type { AnyNode, Identifier } from 'acorn';
import { analyze, type Scope, type ScopeManager } from 'eslint-scope';
import { INTRINSICS } from '../../../actors/process/runtime/bundle.ts';
import type { Lexical } from './lexical.ts';
import { isTarget, type Source, type Visit } from './source.ts';

export const scopesOf = ({ tree, isModule }: Source): ScopeManager =>
  analyze(tree as Parameters<typeof analyze>[0], {
    ecmaVersion: 2022,
    sourceType: isModule ? 'module' : 'commonjs',
    optimistic: true,
    ignoreEval: true,
  });

/** In sloppy mode, a function that is declared in a block can also be called from outside it. */
function hoistedFromBlocks({ scopes }: ScopeManager): (identifier: Identifier) => boolean {
  const hoisted = scopes
    .filter((scope) => !scope.isStrict && scope.variableScope !== scope)
    .flatMap(({ variables, variableScope }) =>
      variables
        .filter(({ defs }) => defs.some(({ type }) => type === 'FunctionName'))
        .map(({ name }) => ({ name, within: variableScope.block as unknown as AnyNode })),
    );
  return ({ name, start }) =>
    hoisted.some((one) => one.name === name && one.within.start <= start && start < one.within.end);
}

function isShorthand(node: AnyNode, path: readonly AnyNode[]): boolean {
  const owner = path.findLast((one) => one !== node && one.type !== 'AssignmentPattern') as AnyNode;
  const properties = owner.type === 'ObjectPattern' ? owner.properties : [owner];
  return properties.some((one) => one.type === 'Property' && one.shorthand && one.start === node.start);
}

function isProbed(path: readonly AnyNode[]): boolean {
  const parent = path.at(-2);
  return parent?.type === 'UnaryExpression' && parent.operator === 'typeof';
}

function globalAt(node: Identifier, path: readonly AnyNode[], from: Scope, isWriteOnly: boolean): string | undefined {
  const { name } = node;
  const parent = path.at(-2) as AnyNode;
  const member = `$weft.global.${name}`;
  if (parent.type === 'UnaryExpression' && parent.operator === 'delete') return member;
  if (isTarget(node, path)) return isWriteOnly && !from.isStrict ? member : `$weft.having("${name}").${name}`;
  if (INTRINSICS.has(name)) return undefined;
  if (isProbed(path)) return member;
  return `(${member}??$weft.having("${name}").${name})`;
}

/** `given` are the parameters of the function that the file becomes. */
export function names(source: Source, manager: ScopeManager, lexical: Lexical, given: readonly string[]): Visit {
  const references = new Map(
    manager.scopes.flatMap((scope) =>
      scope.references.map((one) => [one.identifier as unknown as AnyNode, one] as const),
    ),
  );
  const isHoisted = hoistedFromBlocks(manager);
  /** By outermost `with`, the names in it that are globals unless its object has them. */
  const doubtful = new Map<AnyNode, Set<string>>();

  function replacement(node: Identifier, path: readonly AnyNode[]): string | undefined {
    const reference = references.get(node);
    if (!reference) return undefined;
    const { resolved, from } = reference;
    if (resolved?.defs[0]?.type === 'ImportBinding') return reference.isWrite() ? undefined : `(${node.name}())`;
    if (resolved)
      return node.name === 'arguments' && resolved.defs.length === 0 ? lexical.use('arguments', path) : undefined;
    // A package may hand the text of one of its compiled functions to `new Function`.
    if (node.name === '$weft' || given.includes(node.name) || isHoisted(node)) return undefined;
    const block = path.find((one, at) => one.type === 'WithStatement' && one.body === path[at + 1]);
    if (!block) return globalAt(node, path, from, reference.isWriteOnly());
    doubtful.set(block, (doubtful.get(block) ?? new Set<string>()).add(node.name));
    return isProbed(path) ? `$weft.probe(()=>${node.name})` : undefined;
  }

  return (node, path) => {
    if (node.type === 'WithStatement' && doubtful.has(node)) {
      source.wrap(node, `with($weft.scopeOf(${JSON.stringify([...(doubtful.get(node) ?? [])])}))`, '');
    }
    if (node.type !== 'Identifier') return;
    const text = replacement(node, path);
    if (text !== undefined) source.replace(node, isShorthand(node, path) ? `${node.name}:${text}` : text);
  };
}
