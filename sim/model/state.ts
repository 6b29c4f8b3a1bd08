import type { AnyEventObject, AnyStateMachine, ContextFrom, MachineContext, StateValue } from 'xstate';

export type AnyEvent = AnyEventObject;
export type Machine = AnyStateMachine;

/** One actor at one moment. Deeply frozen; equal contexts, and equal parts of them, are the same object. */
export interface ActorState<TContext = MachineContext> {
  readonly id: string;
  readonly value: StateValue;
  readonly context: TContext;
  readonly status: 'active' | 'done';
  matches(value: StateValue): boolean;
  hasTag(tag: string): boolean;
}

export type StateOf<TMachine extends AnyStateMachine> = ActorState<ContextFrom<TMachine>>;

export interface Link {
  readonly from: string;
  readonly to: string;
}

export interface InFlight extends Link {
  readonly message: AnyEventObject;
  /** Lost, and waiting to be sent again. */
  readonly lost: boolean;
}

/** The whole system at one moment. A machine also matches its `provide`d variants, and machines with its `id`. */
export interface SystemState {
  readonly ids: readonly string[];
  actor(id: string): ActorState;
  all<TMachine extends AnyStateMachine>(machine: TMachine): StateOf<TMachine>[];
  one<TMachine extends AnyStateMachine>(machine: TMachine): StateOf<TMachine>;
  inFlight(): InFlight[];
  partitions(): Link[];
  budgetLeft(name: string): number;
}
