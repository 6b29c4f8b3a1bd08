import { BreadthFirst } from '../explore/search/breadth-first.ts';
import { explainStop } from '../explore/search/outlook/outlook.ts';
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
  /** Every run with up to so many preemptions was searched, and some with more were not. */
  readonly preemptions?: number;
  readonly busiestLine?: string;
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

export async function resultOf(
  { configuration, limits }: Checker,
  checked: Checked,
  covers = true,
): Promise<SearchResult> {
  const { walk, judge, failure, stopped, reduction, notes, busiestLine } = checked;
  const isBreadthFirst = walk instanceof BreadthFirst;
  const bound = !isBreadthFirst && walk.hasLeftOut ? limits.options.maxPreemptions : undefined;
  return {
    states: walk.states,
    transitions: walk.transitions,
    depth: walk.depth,
    largestGroup: isBreadthFirst ? walk.space.largestGroup : undefined,
    reduction,
    proven: [...checked.proven],
    witnessed: [...walk.witnessed],
    cutOff: [...walk.cutOff],
    notes,
    failure,
    preemptions: stopped ? limits.preemptions : bound,
    busiestLine,
    ...(covers && !failure && { coverage: coverageOf(judge, configuration) }),
    ...(stopped && { stopped: { bound: stopped.bound, message: stopped.message } }),
    // Last, as it takes steps that the search did not.
    ...(stopped && isBreadthFirst && { outlook: await explainStop(walk, stopped.bound) }),
  };
}
