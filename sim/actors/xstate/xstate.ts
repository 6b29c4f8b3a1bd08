// With member.ts and step.ts, all that leans on xstate's semi-internal API. The public `transition()` builds a hidden
// actor on each call, which costs five times the transition itself, and runs no children. canary.ts checks all this.
import type {
  AnyActorLogic,
  AnyActorScope,
  AnyEventObject,
  AnyMachineSnapshot,
  AnyStateMachine,
  AnyStateNode,
} from 'xstate';
import { evaluateGuard } from 'xstate/guards';
import { messageOf } from '../../model/errors.ts';
import { isMachine } from '../../model/validate.ts';

const MAX_MICROSTEPS = 10_000;

export interface ExecutableAction {
  readonly type: string;
  readonly params: unknown;
  readonly exec: (() => void) | undefined;
}

/** What xstate's Actor has by the time that it announces itself, before it has any state. */
export interface Newborn {
  readonly id: string;
  readonly logic: AnyActorLogic;
  readonly src: unknown;
  readonly _parent: unknown;
  readonly options: { input?: unknown; systemId?: string; syncSnapshot?: boolean };
}

export interface Inspected {
  readonly type: string;
  readonly actorRef: unknown;
  readonly event: { type: string };
  readonly snapshot: AnyMachineSnapshot;
  readonly _transitions?: readonly unknown[];
}

/** A scope may amend the snapshot that the first entry actions see. */
interface Amending {
  amend?(snapshot: AnyMachineSnapshot): AnyMachineSnapshot;
}

interface Internals {
  options: { maxIterations?: number } | undefined;
  _getPreInitialState(scope: Amending, ...rest: unknown[]): AnyMachineSnapshot;
}

const adapted = new WeakMap<AnyStateMachine, AnyStateMachine>();
const originals = new WeakMap<AnyStateMachine, AnyStateMachine>();

const causes = new WeakMap<object, unknown>();

/** What a guard threw, for the error that xstate has made of it. Any other error is its own cause. */
export const causeOf = (error: unknown): unknown => causes.get(error as object) ?? error;

/** xstate keeps only the message of what a guard throws. Running the guards again finds the error itself. */
function noteCause(wrapper: Error, snapshot: AnyMachineSnapshot, event: AnyEventObject): void {
  const nodes: AnyStateNode[] = snapshot._nodes;
  for (const { guard } of nodes.flatMap(({ transitions }) => [...transitions.values()].flat())) {
    try {
      if (guard) evaluateGuard(guard, snapshot.context, event, snapshot);
    } catch (error) {
      if (wrapper.message.endsWith(`\n${messageOf(error)}`)) causes.set(wrapper, error);
    }
  }
}

/** For a guard that has no implementation, xstate throws a plain Error, which a parent would take for an ordinary failure. */
const MISSING_GUARDS = new Proxy(
  {},
  {
    get(_, name): undefined {
      if (typeof name === 'string') throw new ReferenceError(`The guard "${name}" has no implementation.`);
    },
  },
);

/** A private copy whose eventless loops end, whose start can be amended, and whose guards' errors can be told apart. */
export function adapt(original: AnyStateMachine): AnyStateMachine {
  const known = adapted.get(original);
  if (known) return known;
  const machine = original.provide({});
  Object.setPrototypeOf(machine.implementations.guards, MISSING_GUARDS);
  const internals = machine as unknown as Internals;
  internals.options = { maxIterations: Math.min(internals.options?.maxIterations ?? Infinity, MAX_MICROSTEPS) };
  const preInitial = internals._getPreInitialState.bind(machine);
  internals._getPreInitialState = (scope, ...rest) => {
    const snapshot = preInitial(scope, ...rest);
    return scope.amend?.(snapshot) ?? snapshot;
  };
  const select = machine.getTransitionData.bind(machine);
  machine.getTransitionData = (snapshot, event) => {
    try {
      return select(snapshot, event);
    } catch (error) {
      noteCause(error as Error, snapshot, event);
      throw error;
    }
  };
  adapted.set(original, machine);
  originals.set(machine, original);
  return machine;
}

export const originalOf = (machine: AnyStateMachine): AnyStateMachine => originals.get(machine) ?? machine;

/** Machines and reducers are run. The others do real work, so the model lists what comes of them. */
export type LogicKind = 'machine' | 'reducer' | 'promise' | 'observable' | 'sender';

/** A `sender` is a callback or an observable of events. */
export function kindOf(logic: AnyActorLogic): LogicKind {
  if (isMachine(logic)) return 'machine';
  if (!logic.start) return 'reducer';
  const after = (type: string): { status?: string; context?: unknown } => {
    try {
      return logic.transition({ status: 'active' }, { type, data: true }, {} as AnyActorScope);
    } catch {
      return {};
    }
  };
  if (after('xstate.promise.resolve').status === 'done') return 'promise';
  return after('xstate.observable.next').context === true ? 'observable' : 'sender';
}
