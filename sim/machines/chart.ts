// What can be told from a machine's chart without running it.
import type { AnyStateMachine, AnyStateNode, StateValue } from 'xstate';
import { unknownName } from '../model/errors.ts';
import type { ActorState } from '../model/state.ts';

export function nodesOf(node: AnyStateNode): AnyStateNode[] {
  return [node, ...Object.values<AnyStateNode>(node.states).flatMap(nodesOf)];
}

export function descriptorsOf(nodes: readonly AnyStateNode[]): string[] {
  return nodes.flatMap((node) => [...node.transitions.keys()]);
}

export function covers(descriptors: readonly string[], type: string): boolean {
  return descriptors.some((descriptor) =>
    descriptor.endsWith('*') ? `${type}.`.startsWith(descriptor.slice(0, -1)) : descriptor === type,
  );
}

function isAsync(value: unknown): boolean {
  return typeof value === 'function' && value.constructor.name === 'AsyncFunction';
}

/** xstate takes an async guard's promise for true, and an async assign for no change. */
export function hasAsyncRule({ root, implementations }: AnyStateMachine): boolean {
  const nodes = nodesOf(root);
  const transitions = nodes.flatMap((node) => [...node.transitions.values(), node.always ?? []].flat());
  const guards: unknown[] = [...Object.values(implementations.guards), ...transitions.map(({ guard }) => guard)];
  const actions: unknown[] = [
    ...Object.values(implementations.actions),
    ...transitions.flatMap((transition) => transition.actions),
    ...nodes.flatMap(({ entry, exit }) => [...entry, ...exit]),
  ];
  const builtIn = actions as ({ assignment?: unknown; collect?: unknown } | undefined)[];
  return guards.some(isAsync) || builtIn.some((action) => isAsync(action?.assignment) || isAsync(action?.collect));
}

function pathsIn(value: StateValue): string[] {
  if (typeof value === 'string') return [value];
  return Object.entries(value).flatMap(([key, inner = {}]) => [key, ...pathsIn(inner).map((path) => `${key}.${path}`)]);
}

/** For properties: a mistyped state or tag would never match, and so would pass any test for its absence. */
export function spellChecker(machines: readonly AnyStateMachine[]): (state: ActorState) => ActorState {
  const nodes = [...new Set(machines)].flatMap(({ root }) => nodesOf(root));
  const paths = new Set(nodes.map(({ path }) => path.join('.')).filter(Boolean));
  const tags = new Set(nodes.flatMap((node) => node.tags));
  const check = (what: string, name: string, valid: ReadonlySet<string>): void => {
    if (!valid.has(name)) throw new Error(unknownName(what, name, [...valid]));
  };
  return (state) => ({
    ...state,
    matches: (value) => {
      for (const path of pathsIn(value)) check('state', path.replaceAll('\\', ''), paths);
      return state.matches(value);
    },
    hasTag: (tag) => {
      check('tag', tag, tags);
      return state.hasTag(tag);
    },
  });
}
