import type { AnyMachineSnapshot, AnyStateNode } from 'xstate';
import type { Control } from '../kernel/behaviour.ts';
import { Values } from '../kernel/values.ts';
import { descriptorsOf } from './chart.ts';

/** A machine's active states and history. */
export interface ChartControl extends Control {
  /** Some snapshot that is here. Its context and children mean nothing. */
  readonly snapshot: AnyMachineSnapshot;
  /** The event descriptors for which an active state has transitions. */
  readonly descriptors: readonly string[];
}

function hasEventless(node: AnyStateNode | undefined): boolean {
  return node !== undefined && (Boolean(node.always?.length) || hasEventless(node.parent));
}

function canFinish(node: AnyStateNode): boolean {
  const children: AnyStateNode[] = Object.values(node.states);
  if (node.type === 'parallel') return children.every((region) => region.type === 'history' || canFinish(region));
  return children.some((child) => child.type === 'final');
}

const tables = new WeakMap<object, Map<unknown, ChartControl>>();
const keys = new Values();

/** One object for each place in a chart, shared by all actors that run it. */
export function controlOf(snapshot: AnyMachineSnapshot, previous?: ChartControl): ChartControl {
  const { machine, historyValue, status } = snapshot;
  const nodes: AnyStateNode[] = snapshot._nodes;
  if (previous?.snapshot._nodes === nodes && previous.snapshot.historyValue === historyValue) return previous;
  const history = Object.entries<AnyStateNode[]>(historyValue)
    .map(([id, remembered]) => [id, ...remembered.map((node) => node.id).sort()])
    .sort();
  // xstate tries the eventless transitions of parallel regions in the order in which their states were entered.
  const eventless = nodes.filter((node) => node.type === 'atomic' && hasEventless(node)).map((node) => node.id);
  const key = keys.intern([snapshot.value, status, history, eventless] as const, 'A state');
  const table = tables.get(machine) ?? new Map<unknown, ChartControl>();
  const known = table.get(key);
  if (known) return known;
  const active = status === 'active';
  const control: ChartControl = {
    id: table.size,
    snapshot,
    value: key[0],
    status: active ? 'active' : 'done',
    matches: (wanted) => snapshot.matches(wanted),
    hasTag: (tag) => snapshot.hasTag(tag),
    waiting: active && ((canFinish(machine.root) && !snapshot.hasTag('idle')) || snapshot.hasTag('waiting')),
    descriptors: active ? descriptorsOf(nodes) : [],
  };
  tables.set(machine, table.set(key, control));
  return control;
}
