import type { AnyEvent, AnyFields, ContextOf, Machine, StateValue, ValueOf } from './machine.ts';

export type { AnyEvent, Machine };

/** One actor at one moment. Deeply frozen. */
export interface ActorState<TContext = AnyFields, TValue = StateValue> {
  readonly id: string;
  readonly value: StateValue;
  readonly context: TContext;
  readonly status: 'active' | 'done';
  /** The machines that it has invoked or spawned, at any depth. Each `id` is a path, such as `parent/child`. */
  readonly children: readonly ChildState[];
  matches(value: TValue): boolean;
  hasTag(tag: string): boolean;
}

export interface ChildState extends Omit<ActorState, 'children'> {
  readonly machine: Machine;
}

/** A state value's paths, such as `paying.first`. */
type Paths<TValue> = TValue extends string
  ? TValue
  : string extends keyof TValue
    ? string
    : { [TKey in keyof TValue & string]-?: TKey | `${TKey}.${Paths<NonNullable<TValue[TKey]>>}` }[keyof TValue &
        string];

export type StateOf<TMachine extends Machine> = ActorState<
  ContextOf<TMachine>,
  ValueOf<TMachine> | Paths<ValueOf<TMachine>>
>;

export interface Link {
  readonly from: string;
  readonly to: string;
}

export interface InFlight extends Link {
  readonly message: AnyEvent;
  /** Lost, and waiting to be sent again. */
  readonly lost: boolean;
}

/** The whole system at one moment. A machine also matches its `provide`d variants, and machines with its `id`. */
export interface SystemState {
  readonly ids: readonly string[];
  actor(id: string): ActorState;
  all<TMachine extends Machine>(machine: TMachine): StateOf<TMachine>[];
  one<TMachine extends Machine>(machine: TMachine): StateOf<TMachine>;
  inFlight(): InFlight[];
  partitions(): Link[];
  budgetLeft(name: string): number;
}
