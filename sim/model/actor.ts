import type { AnyEventObject, AnyStateMachine, ContextFrom, EventFromLogic, InputFrom, MachineContext } from 'xstate';
import type { ActorState, StateOf } from './state.ts';

/**
 * - `progress` is bound to happen: liveness is fair to it, and the end of a random run drains it.
 * - `optional` may never happen, like a user's edit.
 * - `fault` and `tick` are optional too, and a replay without steps never takes them.
 */
export type Role = 'progress' | 'optional' | 'fault' | 'tick';

export type ChoiceData = Readonly<Record<string, unknown>>;

/** An event that the scheduler may give an actor whenever its machine has a transition for it. */
export interface Choice<TState = ActorState, TData = ChoiceData> {
  /** The data that the event may carry, simplest first. Left out, the event carries none. */
  options?(state: TState): readonly TData[];
  /** Decides on data that a scenario or a workload script supplies, in place of a look through `options`. */
  allows?(state: TState, data: TData): boolean;
  /** Taking it spends one unit of this system-wide budget. */
  budget?: string;
  /** Defaults to `progress`. */
  role?: Role;
}

/** How an invoked promise may end. It is never run: the scheduler picks one of these. */
export interface InvokeOutcomes {
  outputs?: readonly unknown[] | ((input: never) => readonly unknown[]);
  errors?: readonly unknown[] | ((input: never) => readonly unknown[]);
}

export interface ActorOptions<TMachine extends AnyStateMachine> {
  input?: InputFrom<TMachine>;
  choices?: {
    [TEvent in EventFromLogic<TMachine> as TEvent['type']]?: Choice<StateOf<TMachine>, Omit<TEvent, 'type'>>;
  };
  /** While this is false, a message stays in flight and a call blocks. */
  accepts?(state: StateOf<TMachine>, event: EventFromLogic<TMachine>): boolean;
  /** By the name of the invoked actor (`src`). */
  invokes?: Record<string, InvokeOutcomes>;
  /** Named side effects that do not matter to the model. Any other is refused. */
  ignoreActions?: readonly string[];
  /** Restores a context's sort order after symmetry has renamed the actor ids in it. */
  canonical?(context: ContextFrom<TMachine>): ContextFrom<TMachine>;
}

export interface ActorSpec {
  readonly machine: AnyStateMachine;
  readonly input?: unknown;
  readonly choices?: Readonly<Record<string, Choice | undefined>>;
  accepts?(state: ActorState, event: AnyEventObject): boolean;
  readonly invokes?: Readonly<Record<string, InvokeOutcomes>>;
  readonly ignoreActions?: readonly string[];
  canonical?(context: MachineContext): MachineContext;
}

export function actor<TMachine extends AnyStateMachine>(
  machine: TMachine,
  options: ActorOptions<TMachine> = {},
): ActorSpec {
  // The types were checked against the machine above; the engine handles all machines alike.
  return { machine, ...options } as ActorSpec;
}

/** An actor that is no machine. */
export interface CustomActor {
  readonly behaviour: unknown;
}
