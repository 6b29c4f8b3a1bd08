// What can be told from a machine's chart without running it.
import type { AnyStateMachine, AnyStateNode, StateValue } from 'xstate';
import type { Chart } from '../../kernel/behaviour.ts';
import { isMachine } from '../../model/validate.ts';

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

/** The functions that stand in a chart as actions, each with its state and its event, `entry` or `exit`. */
export function inlineActionsOf({ root }: AnyStateMachine): [action: () => void, place: string][] {
  return nodesOf(root).flatMap((node) => {
    const transitions = [...node.transitions.values(), node.always ?? []].flat();
    const lists = [
      ['entry', node.entry],
      ['exit', node.exit],
      ...transitions.map(({ eventType, actions }) => [eventType || 'always', actions] as const),
    ] as const;
    return lists.flatMap(([when, actions]) =>
      actions
        .filter((action) => typeof action === 'function' && !('resolve' in action))
        .map((action): [() => void, string] => [action as () => void, [...node.path, when].join('.')]),
    );
  });
}

/** The machines that it names in `setup({ actors })` or in an invoke, and theirs in turn. */
export function childMachinesOf(machine: AnyStateMachine): AnyStateMachine[] {
  const found = new Set<AnyStateMachine>();
  const visit = ({ root, implementations }: AnyStateMachine): void => {
    const invoked = nodesOf(root).flatMap(({ config }) => [config.invoke ?? []].flat().map(({ src }) => src));
    for (const logic of [...Object.values(implementations.actors), ...invoked]) {
      if (!isMachine<AnyStateMachine>(logic) || found.has(logic)) continue;
      found.add(logic);
      visit(logic);
    }
  };
  visit(machine);
  return [...found];
}

type Text = Pick<Chart, 'signature' | 'code' | 'assigned' | 'signals'>;

/** The chart as text, with its functions as their source. A factory's arguments mostly end up in closures or contexts. */
function sourceTextOf({ config, implementations }: AnyStateMachine): Text {
  const code: object[] = [];
  const assigned = new Set<string>();
  const signals: string[] = [];
  const spell = (key: string, value: unknown): unknown => {
    if (key === 'types' || key === 'schemas' || (key === 'context' && typeof value !== 'function')) return undefined;
    if (isMachine(value)) return value.id;
    if (typeof value !== 'function') return typeof value === 'bigint' ? String(value) : value;
    if (!('resolve' in value || 'check' in value)) {
      code.push(value);
      return String(value);
    }
    const { assignment, event } = value as { assignment?: object; event?: { type?: string; name: string } };
    if (event?.type === 'weft.signal') signals.push(event.name);
    if (typeof assignment === 'object') {
      for (const field of Object.keys(assignment)) assigned.add(field);
      code.push(assignment);
    }
    return { ...value, resolve: undefined, execute: undefined };
  };
  return { signature: JSON.stringify([config, implementations], spell), code, assigned, signals };
}

function valuesWithin(machine: AnyStateMachine, name: string): StateValue[] {
  const named = nodesOf(machine.root).filter(({ path }) => `.${path.join('.')}`.endsWith(`.${name}`));
  const active = named.flatMap(nodesOf).filter(({ type }) => type !== 'history');
  return active.map(({ path }) => {
    const value = path.reduceRight<StateValue>((inner, key) => ({ [key]: inner }), {});
    return machine.resolveState({ value, context: {} }).value;
  });
}

const charts = new WeakMap<AnyStateMachine, Chart>();

export function chartOf(machine: AnyStateMachine): Chart {
  const known = charts.get(machine);
  if (known) return known;
  const nodes = nodesOf(machine.root);
  const pathsOf = (wanted: readonly AnyStateNode[]): Set<string> =>
    new Set(wanted.map(({ path }) => path.join('.')).filter(Boolean));
  const chart = {
    machine,
    states: pathsOf(nodes),
    tags: new Set(nodes.flatMap((node) => node.tags)),
    values: pathsOf(
      nodes.filter(({ type, parent }) => (type === 'atomic' || type === 'final') && parent?.type === 'compound'),
    ),
    valuesWithin: (name: string): StateValue[] => valuesWithin(machine, name),
    ...sourceTextOf(machine),
  };
  charts.set(machine, chart);
  return chart;
}
