import {
  type AnyStateMachine,
  type AnyStateNode,
  type AnyTransitionDefinition,
  not,
  or,
  type StateValue,
} from 'xstate';

/** A state and all inside it, as plain data. Its id is its place in the machine's document order. */
export interface ChartState {
  readonly id: number;
  readonly name: string;
  readonly type: 'atomic' | 'compound' | 'parallel' | 'final' | 'history' | 'deep-history';
  readonly children: readonly ChartState[];
  readonly initial?: number;
  /** The events that it handles without moving. */
  readonly handles: readonly string[];
}

interface ChartTransition {
  readonly source: number;
  readonly target: number;
  readonly label: string;
}

export interface Chart {
  readonly root: ChartState;
  readonly transitions: readonly ChartTransition[];
}

type Guard = string | { type?: string; name?: string; check?: unknown; guards?: readonly Guard[] };

/** A minifier takes a combinator's name away, and a model bundled with its own xstate has another `check`. */
function is(guard: Exclude<Guard, string>, name: string, sample: object): boolean {
  return guard.name === name || ('check' in sample && guard.check === sample.check);
}

function guardName(guard: Guard): string {
  if (typeof guard === 'string') return guard;
  const parts = guard.guards?.map(guardName);
  if (!parts) return guard.type ?? '…';
  if (parts.length === 1) return is(guard, 'not', not('')) ? `not ${parts[0]}` : parts[0];
  return parts.join(is(guard, 'or', or([])) ? ' or ' : ' and ');
}

function eventName(type: string): string {
  if (type.startsWith('xstate.after.')) return `after ${type.split('.')[2]}`;
  if (type.startsWith('xstate.done.')) return 'done';
  if (type.startsWith('xstate.error.')) return 'error';
  return type === '*' ? 'any event' : type;
}

function labelOf({ eventType, guard }: AnyTransitionDefinition, isFallback: boolean): string {
  const condition = guard ? `[${guardName(guard as Guard)}]` : isFallback ? '[else]' : '';
  return `${eventName(eventType)} ${condition}`.trim();
}

function describeState(node: AnyStateNode, transitions: ChartTransition[]): ChartState {
  const handles = new Set<string>();
  for (const alternatives of [...node.transitions.values(), node.always ?? []]) {
    alternatives.forEach((transition, index) => {
      const targets = (transition.target ?? []).filter((target) => target !== node);
      if (targets.length === 0) handles.add(eventName(transition.eventType) || labelOf(transition, index > 0));
      for (const target of targets) {
        transitions.push({ source: node.order, target: target.order, label: labelOf(transition, index > 0) });
      }
    });
  }
  return {
    id: node.order,
    name: node.key,
    type: node.history === 'deep' ? 'deep-history' : node.type,
    children: Object.values<AnyStateNode>(node.states).map((child) => describeState(child, transitions)),
    initial: node.type === 'compound' ? node.initial.target[0]?.order : undefined,
    handles: [...handles].filter(Boolean),
  };
}

export function chartOf(machine: AnyStateMachine): Chart {
  const transitions: ChartTransition[] = [];
  return { root: describeState(machine.root, transitions), transitions };
}

/** The ids of `state` and of every state in it that `value` names. */
export function activeIn(state: ChartState, value: StateValue | undefined): number[] {
  const inner = typeof value === 'string' ? { [value]: {} } : (value ?? {});
  const active = state.children.filter(({ name }) => Object.hasOwn(inner, name));
  return [state.id, ...active.flatMap((child) => activeIn(child, inner[child.name]))];
}

/** The paths of the active states that have none inside them. */
export function activePaths(value: StateValue | undefined): string[][] {
  if (typeof value === 'string') return [[value]];
  return Object.entries(value ?? {}).flatMap(([name, inner]) => {
    const paths = activePaths(inner);
    return paths.length > 0 ? paths.map((path) => [name, ...path]) : [[name]];
  });
}

export const innermost = (value: StateValue | undefined): string[] =>
  activePaths(value).flatMap((path) => path.slice(-1));
