import type { Params } from './model.ts';
import type { Property } from './properties.ts';
import type { Scenario } from './scenario.ts';

export type Verdict = 'holds' | 'violated' | 'not-found' | 'inconclusive';

export type Bound = 'max-states' | 'max-depth' | 'max-time' | 'max-memory' | 'max-steps' | 'constraint' | 'interrupt';

export interface PropertyReport {
  name: string;
  kind: Property['kind'];
  /** A `sometimes` holds once it has a witness, and is inconclusive without one. */
  verdict: Verdict;
  explanation?: string;
  /** Simulation: the runs that violated it or, for a `sometimes`, reached it. */
  runs?: number;
  /** With `keepGoing`, a check's counterexample to this property, unless that is the report's own. */
  counterexample?: Scenario;
}

/** A part of the state that keeps taking new values. */
export interface Growth {
  actor: string;
  /** A path into its context. Without one, it is the actor's inbox that grows. */
  field?: string;
  /** How many the search has met. */
  values: number;
  /** The steps that make it grow. */
  fedBy: { actor: string; do: string; budget?: string }[];
}

/** Why a search did not end. */
export interface Outlook {
  /** If there is none, the space looks finite. */
  growing: Growth[];
  /** A rough estimate of a finite space. */
  states?: number;
  /** The estimate is only a lower bound. */
  atLeast?: boolean;
}

export interface ReductionReport {
  applied: 'none' | 'symmetry' | 'partial-order';
  /** Why each other reduction did not apply, and how to read the counts. */
  notes: string[];
}

/** What a verdict covers. */
export interface Scope {
  /** The budgets and other figures that bound the runs, by name. `any` is a fault of the network with no limit. */
  budgets: Record<string, number | 'any'>;
  /** The kinds of fault, and other budgets, that are 0. */
  untried: string[];
}

export interface Report {
  verdict: Verdict;
  model: string;
  params: Params;
  properties: PropertyReport[];
  counterexample?: Scenario;
  stats: Record<string, number>;
  seconds: number;
  /** Why the verdict is inconclusive, as a sentence. */
  reason?: string;
  bound?: Bound;
  scope?: Scope;

  outlook?: Outlook;
  /** Of a program's search that has left runs out: every run with up to so many preemptions was searched. */
  preemptions?: number;
  /** Of one that was cut short: the line whose calls and timers multiply the states most, as `FILE:LINE`. */
  busiestLine?: string;

  /** These two are sums over the parts, which overlap a little. */
  states?: number;
  transitions?: number;
  depth?: number;
  /** Under partial-order reduction, the most states that one of `states` stands for. */
  largestGroup?: number;
  /** 1 for a search that ran whole. */
  parts?: number;
  /** If a search in parts ended early: how many are done and, after a bound, their estimated share of the states. */
  partsDone?: number;
  shareDone?: number;
  /** The check went on after a violation. */
  keptGoing?: boolean;
  foundBy?: 'probe' | 'search';
  reduction?: ReductionReport;
  /** The constraints that bound the scope, each with the number of states from which the search did not go on. */
  constraints?: { name: string; states: number }[];
  /** Choices that no actor took, and events that no machine handled. */
  neverFired?: string[];
  /** What else to know before trusting a pass, as sentences. */
  notes?: string[];

  runs?: number;
  failedRuns?: number;
  /** The run that gave the counterexample. */
  failedRun?: number;
  steps?: number;
  seed?: number;
  /** The counterexample's length before shrinking. */
  shrunkFrom?: number;
}

export type Progress =
  | {
      phase: 'search';
      states: number;
      statesPerSecond: number;
      depth: number;
      queue: number;
      memoryBytes: number;
      /** As in the report. */
      preemptions?: number;
      /** `share` and `secondsLeft` are estimates. */
      parts?: { done: number; all: number; share: number; secondsLeft?: number };
    }
  | { phase: 'probe' | 'simulate'; runs: number; failedRuns: number; steps: number }
  /** `scenario` is the smallest so far, and may be as it was the last time. */
  | { phase: 'shrink'; scenario: Scenario; tries: number };

/** Long jobs yield to the event loop, so that both of these work on one thread. */
export interface Control {
  /** Ends the job with a partial report. */
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
}
