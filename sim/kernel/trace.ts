import type { Configuration } from '../model/configure.ts';
import type { Message, StepRecord } from '../model/model.ts';
import type { SystemState } from '../model/state.ts';
import type { State } from './slots.ts';
import type { System } from './system.ts';

export interface Violation {
  readonly property: string;
  readonly description?: string;
  readonly explanation?: string;
  /** The first frame in which it shows. */
  readonly at: number;
}

export type Fate = 'delivered' | 'duplicated' | 'dropped' | 'resent';

/** One message from its sending on. Times are frame numbers. */
export interface Journey extends Message {
  readonly label: string;
  readonly sentAt: number;
  readonly fates: { readonly at: number; readonly fate: Fate }[];
}

/** Frame 0 is the initial state, and frame n the state after step n. */
export interface Frame {
  readonly state: SystemState;
  readonly vector: State;
  readonly sentence: string;
  /** Absent in frame 0. */
  readonly record?: StepRecord;
  /** The actors that took part, the one that took the step first. */
  readonly actors: readonly string[];
  /** The frames directly before it in causal order. */
  readonly causes: readonly number[];
}

export interface Trace {
  readonly configuration: Configuration;
  readonly system: System;
  readonly frames: readonly Frame[];
  readonly journeys: readonly Journey[];
  /** In order of appearance, one a property. */
  readonly violations: readonly Violation[];
  /** The frame to which the last one returns, in a lasso. */
  readonly loop?: number;
  /** Why the trace stops short of its steps, or is no fair lasso. */
  readonly failure?: string;
  /** A run without steps was still going at the limit. */
  readonly truncated?: boolean;
}
