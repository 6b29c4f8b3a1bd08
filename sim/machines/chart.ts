// What can be told from a machine's chart without running it.
import type { AnyStateMachine, AnyStateNode } from 'xstate';
import type { Outline } from '../kernel/behaviour.ts';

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

export function outlineOf({ root, events }: AnyStateMachine): Omit<Outline, 'handled'> {
  const nodes = nodesOf(root);
  const descriptors = descriptorsOf(nodes);
  return {
    states: new Set(nodes.map(({ path }) => path.join('.')).filter(Boolean)),
    tags: new Set(nodes.flatMap((node) => node.tags)),
    events,
    expects: (type) => covers(descriptors, type),
  };
}

export function runs(actual: AnyStateMachine, wanted: AnyStateMachine): boolean {
  return actual.config === wanted.config || (wanted.config.id !== undefined && actual.config.id === wanted.config.id);
}
