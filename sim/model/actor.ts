import { refuseSurplus } from './errors.ts';
import type { AnyEvent, AnyFields, ContextOf, EventOf, InputOf, Machine } from './machine.ts';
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

type Listed = readonly unknown[] | ((input: never) => readonly unknown[]);

/** What may come of a child. A promise, a callback or an observable is never run: the scheduler picks from these. */
export interface InvokeOutcomes {
  outputs?: Listed;
  errors?: Listed;
  /** The events that a callback may send back, or the values of an observable: any of them, any number of times. */
  sends?: Listed;
  /** Of `sends`. Defaults to `optional`. */
  role?: Role;
  budget?: string;
  /** For a child machine, the events that may happen to it by themselves. */
  choices?: Readonly<Record<string, Omit<Choice, 'allows'> | undefined>>;
}

/** The step `crash` starts the machine again, with these fields as they were. */
export interface Crash<TField = string> {
  keeps: readonly TField[];
  budget?: string;
  /** What becomes of the messages on their way to it. Left out, both are tried. */
  inbox?: 'kept' | 'lost';
}

interface Handling {
  /** By the name of the child: its `src`, its machine's `id` or its own. */
  readonly invokes?: Readonly<Record<string, InvokeOutcomes>>;
  /** Named side effects that do not matter to the model. Any other is refused. */
  readonly ignoreActions?: readonly string[];
  /** What `Math.random()` may return. Search tries each, for each call. */
  readonly random?: readonly number[];
  /** It changes its context in place, and so gets a copy for each step. */
  readonly mutates?: boolean;
  /** As the system's `byValue`, for this actor. */
  readonly byValue?: boolean;
}

export interface ActorOptions<TMachine extends Machine> extends Handling {
  input?: InputOf<TMachine>;
  choices?: {
    [TEvent in EventOf<TMachine> as TEvent['type']]?: Choice<StateOf<TMachine>, Omit<TEvent, 'type'>>;
  };
  /** While this is false, a message stays in flight and a call blocks. */
  accepts?(state: StateOf<TMachine>, event: EventOf<TMachine>): boolean;
  crash?: Crash<keyof ContextOf<TMachine> & string>;
  /** Restores a context's sort order after symmetry has renamed the actor ids in it. */
  canonical?(context: ContextOf<TMachine>): ContextOf<TMachine>;
}

export interface ActorSpec extends Handling {
  readonly machine: Machine;
  readonly input?: unknown;
  readonly choices?: Readonly<Record<string, Choice | undefined>>;
  accepts?(state: ActorState, event: AnyEvent): boolean;
  readonly crash?: Crash;
  canonical?(context: AnyFields): AnyFields;
}

export function actor<TMachine extends Machine>(
  machine: TMachine,
  options: ActorOptions<TMachine> = {},
  ...surplus: []
): ActorSpec {
  refuseSurplus('actor', surplus);
  // The types were checked against the machine above; the engine handles all machines alike.
  return { machine, ...options } as ActorSpec;
}

/** An actor that is no machine. */
export interface CustomActor {
  readonly behaviour: unknown;
  /** Its own figures that bound a verdict, beside the system's budgets. */
  readonly scope?: Readonly<Record<string, number>>;
}
