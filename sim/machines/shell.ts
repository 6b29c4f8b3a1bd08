import type { AnyMachineSnapshot, AnyStateNode, MachineContext, StateValue } from 'xstate';
import type { Values } from '../kernel/values.ts';
import type { ActorState } from '../model/state.ts';
import type { Pending } from './actions.ts';
import { descriptorsOf } from './chart.ts';
import { ActorRef, type PureMachine } from './xstate.ts';

/** A local state but for its context. There are few of these, so all that they imply is worked out once. */
export interface Shell extends Omit<ActorState, 'id' | 'context'> {
  readonly id: number;
  readonly snapshot: AnyMachineSnapshot;
  readonly pending: Pending;
  /** Whether being stuck here is a deadlock, and not a proper end. */
  readonly waiting: boolean;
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

export class Shells {
  readonly all: Shell[] = [];
  private readonly byKey: Map<unknown, Shell> = new Map();
  private readonly pure: PureMachine;
  private readonly values: Values;

  constructor(pure: PureMachine, values: Values) {
    this.pure = pure;
    this.values = values;
  }

  of(snapshot: AnyMachineSnapshot, pending: Pending): Shell {
    const nodes: AnyStateNode[] = snapshot._nodes;
    const history = Object.entries<AnyStateNode[]>(snapshot.historyValue)
      .map(([id, remembered]) => [id, ...remembered.map((node) => node.id).sort()])
      .sort();
    // xstate tries the eventless transitions of parallel regions in the order in which their states were entered.
    const eventless = nodes.filter((node) => node.type === 'atomic' && hasEventless(node)).map((node) => node.id);
    const parts = [snapshot.value, pending, snapshot.status, history, eventless] as const;
    const key = this.values.intern(parts, 'A delayed event or the input of an invoke');
    let shell = this.byKey.get(key);
    if (!shell) {
      shell = this.make(snapshot, key[0], key[1]);
      this.byKey.set(key, shell);
      this.all.push(shell);
    }
    return shell;
  }

  private make(snapshot: AnyMachineSnapshot, value: StateValue, pending: Pending): Shell {
    const active = snapshot.status === 'active';
    const invoked = pending.invocations.map(({ id }) => [id, new ActorRef(id)]);
    const children = { ...this.pure.peers, ...Object.fromEntries(invoked) };
    const unfinished = canFinish(this.pure.machine.root) && !snapshot.hasTag('idle');
    const nodes: AnyStateNode[] = active ? snapshot._nodes : [];
    return {
      id: this.all.length,
      snapshot: { ...snapshot, children } as AnyMachineSnapshot,
      value,
      status: active ? 'active' : 'done',
      matches: (wanted) => snapshot.matches(wanted),
      hasTag: (tag) => snapshot.hasTag(tag),
      pending,
      waiting: active && (unfinished || snapshot.hasTag('waiting')),
      descriptors: descriptorsOf(nodes),
    };
  }
}

export function actorState(id: string, shell: Shell, context: MachineContext): ActorState {
  return { id, value: shell.value, context, status: shell.status, matches: shell.matches, hasTag: shell.hasTag };
}
