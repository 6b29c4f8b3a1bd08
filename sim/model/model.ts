// This folder is what a model's author sees: how to define a model, its actors, network and properties, and the shapes of
// scenarios, reports and errors. It holds definitions and their validation, and runs nothing.
import { z } from 'zod';
import type { ActorSpec, CustomActor, Role } from './actor.ts';
import type { Annotation } from './annotations.ts';
import type { AnyEvent, Machine } from './machine.ts';
import type { Network } from './network.ts';
import type { Answer, Property, StateCondition } from './properties.ts';
import type { LogEntry, Step } from './scenario.ts';
import type { Link, SystemState } from './state.ts';
import type { Workload } from './workload.ts';

export type Params = Record<string, unknown>;

export interface SystemSpec {
  /** By id. The order is that of the viewer's lanes, and of a replay without steps. */
  actors: Record<string, ActorSpec | Machine | CustomActor>;
  /** Defaults to `fifo()`. */
  network?: Network;
  budgets?: Record<string, number>;
  /** Groups of interchangeable actors, for symmetry reduction. */
  symmetric?: readonly (readonly string[])[];
  /** Several initial states: for each, the inputs by actor id. An actor that is left out has its usual input. */
  starts?: readonly Readonly<Record<string, unknown>>[];
  /** By name. The search judges a state that fails one, and goes no further from it. */
  constraints?: Readonly<Record<string, StateCondition | ((state: SystemState) => Answer)>>;
  /** A key for an object that Weft cannot look into, such as a CRDT document or a callback. Those with one key count as equal. */
  keyOf?(value: object): string | undefined;
  /** Machines get their data with sorted keys, and with equal objects as one object. That is faster, and not JavaScript. */
  byValue?: boolean;
  /** What looks like a mistake that checks nothing, and is meant, such as `field error`. The report gives the words. */
  intended?: readonly string[];
}

export interface Signal {
  readonly name: string;
  readonly actor: string;
  readonly value: number | string;
}

export interface Message extends Link {
  readonly message: AnyEvent;
}

export interface Call extends Link {
  readonly event: AnyEvent;
  reply?: AnyEvent;
}

/** All that one step did. */
export interface StepRecord {
  readonly step: Step;
  readonly role: Role;
  /** The event that `step.actor` handled: the choice with its data, or the message. Absent if only the network moved. */
  readonly event?: AnyEvent;
  /** The message that the network delivered, duplicated, dropped or sent again. */
  readonly carried?: Message;
  readonly sent: readonly Message[];
  readonly calls: readonly Call[];
  readonly signals: readonly Signal[];
  /** The actors that lost all that was on its way to them. */
  readonly lostInboxes: readonly string[];
  readonly before: SystemState;
  readonly after: SystemState;
}

/** A run, as a model's `annotate` sees it. Frame 0 is the initial state, and frame n the state after step n. */
export interface Run {
  readonly frames: readonly { readonly state: SystemState; readonly record?: StepRecord }[];
  /** Each message, with the frame that sent it and those that moved it. */
  readonly journeys: readonly (Link & {
    readonly message: AnyEvent;
    readonly sentAt: number;
    readonly fates: readonly {
      readonly at: number;
      readonly fate: 'delivered' | 'duplicated' | 'dropped' | 'resent';
    }[];
  })[];
}

export type SignalTotals = Record<string, { count: number; sum: number; max: number }>;

export interface Preset<TInput = Params> {
  description: string;
  params?: TInput;
  /** Judge just these, as `--only` does. */
  only?: readonly string[];
  /** Judge these opt-in properties beside the default ones. */
  also?: readonly string[];
}

export interface Model<TParams = Params, TInput = Params> {
  name: string;
  description?: string;
  /** A zod object whose fields all have defaults. Unknown keys are refused. */
  params: z.ZodType<TParams, TInput>;
  presets?: Record<string, Preset<NoInfer<TInput>>>;
  /** Loads what the model needs, once, before `system` is called. */
  prepare?(): Promise<void>;
  system(params: TParams): SystemSpec;
  properties: readonly Property[] | ((params: TParams) => readonly Property[]);
  /** Plain data that sums a state up: `final` in a replay. Defaults to each actor's state and context. */
  view?(state: SystemState, params: TParams): unknown;
  /** A step as a sentence. Undefined leaves it to the default wording. */
  describe?(record: StepRecord, params: TParams): string | undefined;
  /** Rewrites each sentence, label and explanation for people, to shorten a hash, say. Steps keep the real names. */
  spell?(text: string, params: NoInfer<TParams>): string;
  /** A state as SVG markup or as plain text, which the viewer shows in a tab of its own. */
  picture?(state: SystemState, params: TParams): string;
  /** By actor, data that it holds outside its context. Only the viewer asks for it, so it may be costly. */
  inspect?(state: SystemState, params: TParams): Readonly<Record<string, unknown>>;
  /** Cuts, highlighted messages, outages, statuses and notes, for the diagram and the steps of a run. */
  annotate?(run: Run, params: TParams): readonly Annotation[];
  /**
   * The names that a step mints (an op's id, an epoch). When shrinking makes a step mint other names,
   * every string in later steps' data that equals an old name is replaced by the new one.
   */
  names?(record: StepRecord, params: TParams): readonly string[];
  /** For `weft conform`: what a line of the system's own log stands for. `[]` skips it, and undefined reads it as it is. */
  fromLog?(line: Readonly<Record<string, unknown>>, params: TParams): LogEntry | readonly LogEntry[] | undefined;
  /** Smaller parameters for the shrinker to try, boldest first. */
  simpler?(params: TParams): readonly TParams[];
  workload?(params: TParams): Workload;
  /** The report's `stats`, from the signals of all runs. Defaults to each signal's sum. */
  stats?(totals: SignalTotals, params: TParams): Record<string, number>;
}

type Definition<TParams, TInput> = Omit<Model<TParams, TInput>, 'params'> & { params?: z.ZodType<TParams, TInput> };

export function defineModel<TParams extends Params = Params, TInput extends Params = Params>(
  definition: Definition<TParams, TInput>,
): Model<TParams, TInput> {
  return { ...definition, params: definition.params ?? (z.object({}) as unknown as z.ZodType<TParams, TInput>) };
}

/** A model of any parameters, as the engine holds it. */
export type AnyModel = Omit<Model, 'params' | 'properties'> & {
  params: z.ZodType<Params, unknown>;
  properties: readonly Property[] | { method(params: Params): readonly Property[] }['method'];
};
