// All that the kernel asks of an actor. actors/xstate answers it for xstate.
import type { ChoiceData, CustomActor, Role } from '../model/actor.ts';
import type { ActorState, AnyEvent, ChildState, Machine } from '../model/state.ts';
import type { Random } from '../model/workload.ts';
import type { Coverage } from './coverage/record.ts';
import type { Footprint, Task } from './footprint.ts';
import type { Activity } from './survey.ts';

/** Where an actor is, apart from its data. There are few of these, and the kernel tells them apart by `id`. */
export interface Control extends Pick<ActorState, 'value' | 'status' | 'matches' | 'hasTag'> {
  readonly id: number;
  /** Where controls differ only by an order that seldom matters, the id of the first. That counts as a representation. */
  readonly likeness?: number;
  /** Whether being stuck here is a deadlock, and not a proper end. */
  readonly waiting: boolean;
  /** The actor has reached a bound, and is followed no further. That nothing happens then is no finding. */
  readonly truncated?: boolean;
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
  /** Among several reactions to one event, the random numbers that lead to this one. */
  readonly label?: readonly unknown[];
}

/** One reaction or, from a behaviour that `forks`, a labelled one for each way in which it can go. */
export type Reactions<TControl extends Control = Control> = Reaction<TControl> | readonly Reaction<TControl>[];

/** A kind of step that an actor may take by itself. A step of this kind is enabled if `react` takes its event. */
export interface Rule<TControl extends Control = Control> {
  readonly name: string;
  readonly role: Role;
  readonly budget?: string;
  /** Declared by the model, so a report says if it never fires. */
  readonly declared?: boolean;
  /** The kernel's own rule, which picks an initial state. */
  readonly starts?: boolean;
  /** A quick test, which spares listing the options. */
  possible(local: Local<TControl>): boolean;
  options(state: ActorState, local: Local<TControl>): readonly ChoiceData[];
  /** Decides on a scenario's data, in place of a look through the options. */
  allows?(state: ActorState, data: ChoiceData): boolean;
  /** Data for a random run to take in place of the options, where those stand for very many. It needs `allows`. */
  sample?(random: Random): ChoiceData;
  /** An event whose type begins with `weft.` is a wrapper, and records show its field `event`. */
  eventOf(data: ChoiceData): AnyEvent;
  /** The data as a scenario spells it. Defaults to the data. */
  shown?(data: ChoiceData): ChoiceData;
  /** What fairness is owed to, such as one message or one timer. Defaults to the rule as a whole. */
  fairnessOf?(data: ChoiceData): string;
  /** What the step is part of. Steps with none are one task for each rule, which the plain schedule takes first. */
  taskOf?(data: ChoiceData): Task | undefined;
}

/** What a machine's chart says. A mistyped name is caught by it. */
export interface Chart {
  readonly machine: Machine;
  readonly states: ReadonlySet<string>;
  readonly tags: ReadonlySet<string>;
  /** The states that have none inside them and are no region, and so stand in a state value as a string. */
  readonly values: ReadonlySet<string>;
  /** The state values in which a state with this name or path is active: one for each state within it. */
  valuesWithin(name: string): ActorState['value'][];
  /** The fields that it assigns, and the signals that it emits, as far as that shows without running a function. */
  readonly assigned: ReadonlySet<string>;
  readonly signals: readonly string[];
  /** Its functions, and the objects that it assigns. */
  readonly code: readonly object[];
  /** The same for two machines that one factory made. */
  readonly signature: string;
}

/** What is known of an actor's code, from reading it and from running it so far. */
export interface Outline {
  readonly chart: Chart;
  /** The charts that it names as its children, at any depth, and those that it has started. */
  readonly declared: readonly Chart[];
  readonly started: ReadonlySet<Chart>;
  /** States and tags that have been entered within a step, and those in which a step has ended. */
  readonly entered: ReadonlyMap<Chart, { readonly passed: ReadonlySet<string>; readonly rested: ReadonlySet<string> }>;
  readonly handled: ReadonlySet<string>;
  /** Whether some state handles the event: of its own chart or, unless `itself` is set, of a child's. */
  expects(type: string, itself?: boolean): boolean;
}

/** An actor as pure functions. The kernel memoises them. */
export interface Behaviour<TControl extends Control = Control> {
  /** What it runs. Interchangeable actors run the same. */
  readonly code: object;
  readonly outline?: Outline;
  /** It gets interned values: keys sorted, and equal objects one object. Otherwise it gets back the objects that it made. */
  readonly byValue?: boolean;
  readonly forks?: boolean;
  readonly rules: readonly Rule<TControl>[];
  /** `given` is set where one of the model's `starts` has an input for this actor. */
  start(given?: { input: unknown }): Reactions<TControl>;
  /** Undefined if it has no transition for the event: a message is then consumed, and a call or a step blocks. */
  react(local: Local<TControl>, event: AnyEvent): Reactions<TControl> | undefined;
  /** While this is false, a message stays in flight and a call blocks. */
  accepts?(state: ActorState, event: AnyEvent): boolean;
  /** What it touches in reacting to an event that it takes. Without this, it conflicts with every step. */
  footprint?(local: Local<TControl>, event: AnyEvent): Footprint;
  /** Whether it has a step pending that any other step may disable. Nothing is then taken to be independent. */
  isExposed?(local: Local<TControl>): boolean;
  /** What it tells a survey (survey.ts). Without this, it is busy with nothing. */
  activity?(local: Local<TControl>): Activity;
  /** Whether it makes surveys and hears announcements. */
  readonly listens?: boolean;
  /** What it must have done in some run for a pass to mean anything, and what it has done so far. */
  coverage?(): Coverage;
  /** What it waits for, as phrases for a report. */
  waitsFor?(context: object): readonly string[];
  /** The machines that run inside it, at any depth. */
  childrenOf?(local: Local<TControl>): readonly ChildState[];
  /** Those of them that wait, by id, each with its own part of the local state. */
  waitingChildren?(local: Local<TControl>): ReadonlyMap<string, object>;
  /** A context without its bookkeeping. A step that changes only that is no way out of a deadlock. */
  gist?(context: object): object;
  /** Once it has given a control that is `truncated`, the reason, as a sentence. No search of it is then complete. */
  whyTruncated?(): string | undefined;
  /**
   * Of the kinds of step that a search skips, those that would have changed what this actor does. Until the search is
   * complete, it may go by a sample. It calls `keepTime` often, which may end it by throwing.
   */
  missed?(isComplete: boolean, keepTime: () => void): readonly string[];
  /** Restores a context's sort order after symmetry has renamed the actor ids in it. */
  canonical?(context: object): object;
}

/** Is called once for each System. `skips` names the kinds of step to leave out: see `Behaviour.missed`. */
export type Creator = (id: string, ids: readonly string[], skips: readonly string[]) => Behaviour;

/** An entry for `system().actors` that is no machine. */
export function customActor(create: Creator): CustomActor {
  const behaviour: Creator = (...given) => ({ byValue: true, ...create(...given) });
  return { behaviour };
}
