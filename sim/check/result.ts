import { outlookOf } from '../explore/search/outlook/outlook.ts';
import { coverageOf } from '../kernel/coverage/coverage.ts';
import type { Coverage } from '../kernel/coverage/record.ts';
import type { Bound, Outlook, ReductionReport } from '../model/report.ts';
import type { Failure } from '../trace/counterexample.ts';
import type { Checked, Checker } from './checker.ts';

/** What a search has found, as plain data. */
export interface SearchResult {
  readonly states: number;
  readonly transitions: number;
  readonly depth: number;
  readonly largestGroup?: number;
  readonly reduction: ReductionReport;
  readonly proven: readonly string[];
  readonly witnessed: readonly string[];
  readonly cutOff: readonly (readonly [constraint: string, states: number])[];
  readonly notes: readonly string[];
  readonly failure?: Failure;
  readonly stopped?: { readonly bound: Bound; readonly message: string };
  readonly outlook?: Outlook;
  /** There is none after a failure. */
  readonly coverage?: Coverage;
  /** Only of a search in parts. */
  readonly parts?: number;
  readonly partsDone?: number;
  readonly shareDone?: number;
  /** A shortest counterexample was wanted, but not every part has been searched for one. */
  readonly mayBeLonger?: boolean;
}

export const isComplete = (result: Pick<SearchResult, 'failure' | 'stopped'> | undefined): boolean =>
  result !== undefined && !result.failure && !result.stopped;

export async function resultOf({ configuration }: Checker, checked: Checked): Promise<SearchResult> {
  const { walk, judge, failure, stopped, reduction, notes } = checked;
  return {
    states: walk.store.size - walk.unstarted,
    transitions: Math.max(walk.store.offered - 1, 0),
    depth: walk.depth,
    largestGroup: walk.space.largestGroup,
    reduction,
    proven: [...checked.proven],
    witnessed: [...walk.witnessed],
    cutOff: [...walk.cutOff],
    notes,
    failure,
    ...(!failure && { coverage: coverageOf(judge, configuration) }),
    ...(stopped && { stopped: { bound: stopped.bound, message: stopped.message } }),
    // Last, as it takes steps that the search did not.
    ...(stopped && { outlook: await outlookOf(walk, stopped.bound) }),
  };
}
