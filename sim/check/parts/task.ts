// The search of one part, from plain data to plain data. So it can run anywhere, and be saved.
import { BreadthFirst } from '../../explore/search/breadth-first.ts';
import type { Reduction } from '../../explore/search/reductions.ts';
import type { Dealt } from '../../explore/search/space/ledger.ts';
import { type Bounds, isOwnBound, Stopped } from '../../explore/search/space/limits.ts';
import type { Part } from '../../explore/search/space/part.ts';
import type { ReductionReport } from '../../model/report.ts';
import type { Checker } from '../checker.ts';
import { isComplete, resultOf, type SearchResult } from '../result.ts';
import { Divided, Divider, type Dividing, type Division } from './divider.ts';

export interface PartTask {
  readonly judged: readonly string[];
  readonly reduction: Reduction;
  readonly bounds: Pick<Bounds, 'maxStates' | 'maxDepth' | 'maxPreemptions'>;
  readonly part: Part;
  /** Lets the search end with a division in place of a result. */
  readonly dividing?: Dividing;
  /** Looks only for a counterexample that is no deeper than this, and proves nothing. */
  readonly horizon?: number;
}

export interface PartResult extends SearchResult {
  readonly dealt?: Dealt;
}

/** With both, the search was stopped, and the division is for the next sitting. */
export interface PartAnswer {
  readonly result?: PartResult;
  readonly division?: Division;
  readonly reduction?: ReductionReport;
}

/** The reason of an abort after which nobody will read the answer. */
export const DISCARDED = 'discarded';

/** What of an answer would be the same another time, and so is worth keeping. */
export function lastingPartOf({ result, ...rest }: PartAnswer): PartAnswer | undefined {
  if (result && !result.stopped) return { result, ...rest };
  return rest.division && rest;
}

export async function searchPart(checker: Checker, { part, dividing, horizon }: PartTask): Promise<PartAnswer> {
  const divider = dividing && new Divider(dividing, checker.limits);
  const reduction = (): ReductionReport => checker.reductions.report;
  try {
    const isDivisible = dividing && (dividing.into !== 'auto' || dividing.isResumable);
    const checked = await checker.search({ part, reviewer: divider, horizon, isDivisible });
    if (checker.limits.options.signal?.reason === DISCARDED) return {};
    if (horizon !== undefined && checked.stopped?.bound === 'max-depth') checked.stopped = undefined;
    const { walk, stopped } = checked;
    if (!(walk instanceof BreadthFirst)) return { result: await resultOf(checker, checked), reduction: reduction() };
    // Whoever names a number of parts gets them, however small the search.
    if (isComplete(checked) && part.length === 0 && dividing?.into !== 'auto') {
      await divider?.review(walk).catch((error) => error instanceof Stopped || Promise.reject(error));
    }
    const division = stopped && !isOwnBound(stopped.bound) ? divider?.forNextSitting(walk) : undefined;
    // The division must get out before the grace after a halt is over, and the next sitting covers all this again.
    const result = await resultOf(checker, checked, !division);
    const notes = [...(divider?.notes ?? []), ...result.notes];
    return { result: { ...result, notes, dealt: walk.space.ledger.dealt }, division, reduction: reduction() };
  } catch (error) {
    if (!(error instanceof Divided)) throw error;
    checker.vet({ steps: [] });
    return { division: error.division, reduction: reduction() };
  }
}
