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
}

export interface ReductionReport {
  applied: 'none' | 'symmetry' | 'partial-order';
  /** Why each other reduction did not apply, and how to read the counts. */
  notes: string[];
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

  states?: number;
  transitions?: number;
  depth?: number;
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
  | { phase: 'search'; states: number; statesPerSecond: number; depth: number; queue: number; memoryBytes: number }
  | { phase: 'probe' | 'simulate'; runs: number; failedRuns: number; steps: number }
  /** `scenario` is the smallest so far, and may be as it was the last time. */
  | { phase: 'shrink'; scenario: Scenario; tries: number };

/** Long jobs yield to the event loop, so that both of these work on one thread. */
export interface Control {
  /** Ends the job with a partial report. */
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
}
