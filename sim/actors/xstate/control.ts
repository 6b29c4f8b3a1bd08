import type { AnyMachineSnapshot, AnyStateNode, StateValue } from 'xstate';
import type { Control } from '../../kernel/behaviour.ts';
import { Token } from '../../kernel/codec.ts';
import { Values } from '../../kernel/values.ts';
import { descriptorsOf } from './chart.ts';

function hasEventless(node: AnyStateNode | undefined): boolean {
  return node !== undefined && (Boolean(node.always?.length) || hasEventless(node.parent));
}

function canFinish(node: AnyStateNode): boolean {
  const children: AnyStateNode[] = Object.values(node.states);
  if (node.type === 'parallel') return children.every((region) => region.type === 'history' || canFinish(region));
  return children.some((child) => child.type === 'final');
}

const keys = new Values();

/** A machine's active states and history. There is one for each place in a chart, shared by all actors that run it. */
export class ChartControl extends Token implements Control {
  readonly id: number;
  readonly likeness: number;
  /** Some snapshot that is here. Its context and children mean nothing. */
  readonly snapshot: AnyMachineSnapshot;
  readonly value: StateValue;
  readonly status: 'active' | 'done';
  readonly waiting: boolean;
  /** The event descriptors for which an active state has transitions. */
  readonly descriptors: readonly string[];
  /** The ids of the active states' invokes. */
  readonly invoked: readonly string[];
  /** Those with the same history that steps from here have led to, by their active states in xstate's order. */
  readonly successors: Map<string, ChartControl> = new Map();

  constructor(id: number, likeness: number, snapshot: AnyMachineSnapshot, value: StateValue) {
    super();
    const active = snapshot.status === 'active';
    const nodes: AnyStateNode[] = active ? snapshot._nodes : [];
    const unfinished = canFinish(snapshot.machine.root) && !snapshot.hasTag('idle');
    this.id = id;
    this.likeness = likeness;
    this.snapshot = { ...snapshot, context: undefined, children: {} } as AnyMachineSnapshot;
    this.value = value;
    this.status = active ? 'active' : 'done';
    this.waiting = active && (unfinished || snapshot.hasTag('waiting'));
    this.descriptors = descriptorsOf(nodes);
    this.invoked = nodes.flatMap(({ invoke }) => invoke.map((child) => child.id));
  }

  readonly matches = (wanted: StateValue): boolean => this.snapshot.matches(wanted);
  readonly hasTag = (tag: string): boolean => this.snapshot.hasTag(tag);

  toJSON(): StateValue {
    return this.value;
  }
}

const tables = new WeakMap<object, Map<unknown, ChartControl>>();

export function controlOf(snapshot: AnyMachineSnapshot, previous?: ChartControl): ChartControl {
  const { historyValue, status } = snapshot;
  const nodes: AnyStateNode[] = snapshot._nodes;
  if (previous?.snapshot.historyValue !== historyValue || status !== 'active') return lookUp(snapshot);
  if (previous.snapshot._nodes === nodes) return previous;
  let key = '';
  for (const { order } of nodes) key += `${order} `;
  const control = previous.successors.get(key) ?? lookUp(snapshot);
  previous.successors.set(key, control);
  return control;
}

function lookUp(snapshot: AnyMachineSnapshot): ChartControl {
  const { machine, historyValue, status } = snapshot;
  const nodes: AnyStateNode[] = snapshot._nodes;
  const history = Object.entries<AnyStateNode[]>(historyValue)
    .map(([id, remembered]) => [id, ...remembered.map((node) => node.id).sort()])
    .sort();
  // xstate takes parallel regions in the order in which they were entered, and their eventless transitions in that
  // of their innermost states.
  const idsOf = (wanted: (node: AnyStateNode) => boolean): string[] => nodes.filter(wanted).map(({ id }) => id);
  const regions = nodes
    .filter(({ type }) => type === 'parallel')
    .map((node) => idsOf(({ parent }) => parent === node))
    .sort();
  const place = [
    snapshot.value,
    status,
    history,
    idsOf((node) => node.type === 'atomic' && hasEventless(node)),
  ] as const;
  const order = [regions, idsOf((node) => (node.type === 'atomic' || node.type === 'final') && hasEventless(node))];
  const key = keys.intern([place, order] as const, 'A state');
  const table = tables.get(machine) ?? new Map<unknown, ChartControl>();
  const control =
    table.get(key) ?? new ChartControl(table.size, table.get(key[0])?.id ?? table.size, snapshot, key[0][0]);
  if (!table.has(key[0])) table.set(key[0], control);
  tables.set(machine, table.set(key, control));
  return control;
}
