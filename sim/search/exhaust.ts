import type { Judge } from '../kernel/judge.ts';
import type { System } from '../kernel/system.ts';
import { reachedBy } from '../model/errors.ts';
import type { Failure } from '../scenario/counterexample.ts';
import { BreadthFirst } from './breadth-first.ts';
import { Graph } from './graph.ts';
import { type Limits, Stopped } from './limits.ts';
import { LassoSearch } from './liveness.ts';
import { NewlyCalled } from './partial-order/fused-space.ts';
import { pathTo } from './paths.ts';
import type { Reductions } from './reductions.ts';
import { Reconsider, type Space } from './space.ts';

/** What one exhaustive search has established so far. */
export interface SearchResult {
  readonly search: BreadthFirst;
  /** The properties shown to hold, witnesses aside. */
  readonly proven: Set<string>;
  failure?: Failure;
  stopped?: Stopped;
}

async function judgeLiveness(space: Space, judge: Judge, limits: Limits, outcome: SearchResult): Promise<void> {
  const { store } = outcome.search;
  const graph = new Graph(space, store);
  for (const promised of judge.promised) {
    const property = promised.property.name;
    const lasso = await new LassoSearch(graph, promised, limits).find().catch((error: unknown) => {
      throw reachedBy(error, () => pathTo(space, store, graph.lastJudged).moves.map(({ step }) => step));
    });
    if (!lasso) {
      outcome.proven.add(property);
      continue;
    }
    const stem = [...pathTo(space, store, lasso.start).moves, ...lasso.stem];
    outcome.failure = { property, steps: [...stem, ...lasso.cycle].map(({ step }) => step), loop: stem.length };
    return;
  }
}

async function exhaustSpace(space: Space, judge: Judge, limits: Limits): Promise<SearchResult> {
  const outcome: SearchResult = { search: new BreadthFirst(space, judge, limits), proven: new Set() };
  try {
    outcome.failure = await outcome.search.run();
    if (outcome.failure) return outcome;
    limits.refuseIfCut();
    for (const { name, kind } of judge.properties) if (kind === 'always') outcome.proven.add(name);
    await judgeLiveness(space, judge, limits, outcome);
  } catch (error) {
    // A model's own RangeError has become a ModelError by now, so this one is a failed allocation.
    if (error instanceof RangeError) outcome.stopped = new Stopped('max-memory', `Out of memory: ${error.message}`);
    else if (error instanceof Stopped) outcome.stopped = error;
    else throw error;
  }
  return outcome;
}

/** Searches under the best reduction that turns out to be sound. The memoised transitions survive a new start. */
export async function exhaust(
  system: System,
  judge: Judge,
  reductions: Reductions,
  limits: Limits,
): Promise<SearchResult> {
  for (;;) {
    try {
      return await exhaustSpace(reductions.spaceFor(system), judge, limits);
    } catch (error) {
      if (!(error instanceof Reconsider) || reductions.applied === 'none') throw error;
      if (!(error instanceof NewlyCalled)) reductions.ruleOut(reductions.applied, error.message);
    }
  }
}
