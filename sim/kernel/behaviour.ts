// All that the kernel asks of an actor. sim/machines answers it for xstate.
import type { ChoiceData, CustomActor, Role } from '../model/actor.ts';
import type { ActorState, AnyEvent } from '../model/state.ts';

/** Where an actor is, apart from its data. There are few of these, and the kernel tells them apart by `id`. */
export interface Control extends Pick<ActorState, 'value' | 'status' | 'matches' | 'hasTag'> {
  readonly id: number;
  /** Whether being stuck here is a deadlock, and not a proper end. */
  readonly waiting: boolean;
  /** The actor has reached a bound, and is followed no further. That nothing happens then is no finding. */
  readonly cut?: boolean;
}

/** One actor's state. The kernel freezes it, and numbers equal ones alike. */
export interface Local<TControl extends Control = Control> {
  readonly control: TControl;
  readonly context: object;
  /** Data that properties do not see, such as pending timers. */
  readonly hidden?: object;
}

export interface Reaction<TControl extends Control = Control> extends Local<TControl> {
  /** What `send`, `call`, `reply`, `signal` and `loseInbox` return. Any other event is a signal. */
  readonly effects: readonly AnyEvent[];
}

/** A kind of step that an actor may take by itself. A step of this kind is enabled if `react` takes its event. */
export interface Rule<TControl extends Control = Control> {
  readonly name: string;
  readonly role: Role;
  readonly budget?: string;
  /** Declared by the model, so a report says if it never fires. */
  readonly declared?: boolean;
  /** A quick test, which spares listing the options. */
  possible(local: Local<TControl>): boolean;
  options(state: ActorState, local: Local<TControl>): readonly ChoiceData[];
  /** Decides on a scenario's data, in place of a look through the options. */
  allows?(state: ActorState, data: ChoiceData): boolean;
  /** An event whose type begins with `weft.` is a wrapper, and records show its field `event`. */
  eventOf(data: ChoiceData): AnyEvent;
  /** The data as a scenario spells it. Defaults to the data. */
  shown?(data: ChoiceData): ChoiceData;
  /** What fairness is owed to, such as one message or one timer. Defaults to the rule as a whole. */
  dutyOf?(data: ChoiceData): string;
}

/** The names that an actor's code has, by which a mistyped one is caught. */
export interface Outline {
  readonly states: ReadonlySet<string>;
  readonly tags: ReadonlySet<string>;
  /** The events that it is written to handle, and those that it has handled so far. */
  readonly events: readonly string[];
  readonly handled: ReadonlySet<string>;
  expects(type: string): boolean;
}

/** An actor as pure functions. The kernel memoises them. */
export interface Behaviour<TControl extends Control = Control> {
  /** What it runs. Interchangeable actors run the same. */
  readonly code: object;
  readonly outline?: Outline;
  readonly rules: readonly Rule<TControl>[];
  start(): Reaction<TControl>;
  /** Undefined if it has no transition for the event: a message is then consumed, and a call or a step blocks. */
  react(local: Local<TControl>, event: AnyEvent): Reaction<TControl> | undefined;
  /** While this is false, a message stays in flight and a call blocks. */
  accepts?(state: ActorState, event: AnyEvent): boolean;
  /** Whether `each(machine, ...)` and its like are about this actor. */
  runs?(machine: object): boolean;
  /** Once it has given a control that is `cut`, the reason, as a sentence. No search of it is then complete. */
  cutShort?(): string | undefined;
  /** Restores a context's sort order after symmetry has renamed the actor ids in it. */
  canonical?(context: object): object;
}

/** An entry for `system().actors` that is no machine. `create` is called once for each System. */
export function customActor(create: (id: string, ids: readonly string[]) => Behaviour): CustomActor {
  return { behaviour: create };
}
