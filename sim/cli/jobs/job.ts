import type { ConformOptions } from '../../check/conform.ts';
import type { SimulateOptions } from '../../check/simulate.ts';
import type { Report } from '../../model/report.ts';
import type { Scenario } from '../../model/scenario.ts';
import type { ModelFlags, ReportFlags } from '../support/options.ts';
import type { Failure } from '../support/output.ts';
import type { SpreadOptions } from './check.ts';

/** Long work that ends in a report. It runs in a process of its own, so it is plain data. */
export type Job =
  | { command: 'check'; model: string; flags: ModelFlags; options: SpreadOptions }
  | {
      command: 'simulate';
      model: string;
      flags: ModelFlags;
      options: SimulateOptions & { workers?: number; redis?: string };
    }
  /** `input` is the descriptor of the log, which the job gets as its standard input. */
  | { command: 'conform'; model: string; log: string; input?: number; flags: ModelFlags; options: ConformOptions }
  | { command: 'shrink'; file: string; flags: ReportFlags };

export interface Assignment {
  job: Job;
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

export type ToParent = { progress: string } | { outcome: JobReport } | { failure: Failure };
