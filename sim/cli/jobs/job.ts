// A job is long work that ends in a report: check, simulate, conform or shrink. The command (run.ts) hands it to a child
// process (child.ts), which loads the model, does the work and saves the counterexample (perform.ts). What passes between
// the two is plain data.
import type { CheckOptions } from '../../check/check.ts';
import type { ConformOptions } from '../../check/conform.ts';
import type { SimulateOptions } from '../../check/simulate.ts';
import type { ErrorData } from '../../model/errors.ts';
import type { Progress, Report } from '../../model/report.ts';
import type { Scenario } from '../../model/scenario.ts';
import type { ModelFlags } from '../support/options.ts';
import type { SpreadOptions } from './spread.ts';

/** As commander parses them. Most are the engine's options, under the same names. */
export interface Flags extends ModelFlags, CheckOptions, SimulateOptions, Omit<ConformOptions, 'only'>, SpreadOptions {
  maxTime?: number;
  maxMemory?: number;
}

export interface Job {
  command: 'check' | 'simulate' | 'conform' | 'shrink';
  /** The model or, for `shrink`, the scenario's file. */
  target: string;
  flags: Flags;
  /** For `conform`: the log's name, and its descriptor, which the child gets as its standard input. */
  log?: { name: string; descriptor?: number };
}

export interface Assignment extends Job {
  color: boolean;
  /** Read by the command's own process: the file may be a pipe that only it has open. */
  paramsText?: string;
  /** A counterexample from a check that was ended by force while it was shrinking. It only needs telling and saving. */
  found?: { scenario: Scenario; note: string };
}

export interface JobReport {
  report: Report;
  text: string;
  /** Where the counterexample was saved. */
  file?: string;
  /** Why it could not be. */
  saveError?: string;
}

export type ToChild = Assignment | 'interrupt';

export type ToParent = { progress: Progress } | { outcome: JobReport } | { failure: ErrorData };
