import { type Predicate, predicateOf } from '../../kernel/conditions.ts';
import type { Judge } from '../../kernel/judge.ts';
import { ModelError, reachedBy } from '../../model/errors.ts';
import type { Answer } from '../../model/properties.ts';
import type { Failure } from '../../trace/counterexample.ts';
import { BreadthFirst, type Reviewer } from './breadth-first.ts';
import { Graph } from './graph.ts';
import { type Lasso, LassoSearch } from './liveness.ts';
import { NewlyCalled } from './partial-order/fused-space.ts';
import { pathTo } from './paths.ts';
import type { Reductions } from './reductions.ts';
import { type Limits, Stopped } from './space/limits.ts';
import type { Part } from './space/part.ts';
import { Reconsider, type Space } from './space/space.ts';

/** How much of the runs one search is to cover. */
export interface Extent {
  readonly part: Part;
  readonly reviewer?: Reviewer;
  /** States deeper than this are not judged. */
  readonly horizon?: number;
}

export const WHOLE: Extent = { part: [] };

/** What one exhaustive search has established so far. */
export interface SearchResult {
  readonly search: BreadthFirst;
  /** The properties shown to hold, witnesses aside. */
  readonly proven: Set<string>;
  failure?: Failure;
  stopped?: Stopped;
}

/** The trigger, with any text that it returns taken for true. */
function leniently({ question }: Predicate): Predicate {
  const { condition } = question;
  const test = (...given: never[]): boolean => Boolean((condition.test as (...given: never[]) => Answer)(...given));
  return predicateOf(question.like({ ...condition, test }));
}

async function judgeLiveness(space: Space, judge: Judge, limits: Limits, outcome: SearchResult): Promise<void> {
  const { store } = outcome.search;
  const { system } = judge;
  if (judge.promised.length === 0) return;
  const graph = new Graph(judge, outcome.search, limits);
  let cutOff: string | undefined;
  const find = (search: LassoSearch): Promise<Lasso | undefined> =>
    search.find().catch((error: unknown) => {
      throw reachedBy(error, () => system.stepsOf(pathTo(space, store, graph.lastJudged).moves));
    });
  for (const {
    property: { name: property },
    trigger,
    goal,
  } of judge.promised) {
    const search = new LassoSearch(graph, { trigger, goal }, limits);
    const lasso = await find(search);
    if (lasso) {
      const stem = [...pathTo(space, store, lasso.start).moves, ...lasso.stem];
      outcome.failure = { property, steps: system.stepsOf([...stem, ...lasso.cycle]), loop: stem.length };
      return;
    }
    const text = trigger?.question.text;
    if (
      trigger &&
      text !== undefined &&
      (await find(new LassoSearch(graph, { trigger: leniently(trigger), goal }, limits)))
    ) {
      throw new ModelError(
        `The trigger of "${property}" returns the text "${text}". That counts as false, and if it counted as true, ` +
          'the property would be violated. Return true or false.',
      );
    }
    if (search.triggered) judge.triggered.add(property);
    if (search.cutOff) cutOff ??= property;
    else outcome.proven.add(property);
  }
  if (cutOff === undefined) return;
  throw new Stopped(
    'constraint',
    `A run leaves the constraints while it still owes the goal of "${cutOff}", and may never meet it. ` +
      'Bound the model with a budget, or judge that property on a finite version of it.',
  );
}

async function exhaustSpace(space: Space, judge: Judge, limits: Limits, extent: Extent): Promise<SearchResult> {
  const outcome: SearchResult = { search: new BreadthFirst(space, judge, limits), proven: new Set() };
  try {
    outcome.failure = await outcome.search.run(extent.reviewer, extent.horizon);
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
  judge: Judge,
  reductions: Reductions,
  limits: Limits,
  extent: Extent,
): Promise<SearchResult> {
  for (;;) {
    try {
      return await exhaustSpace(reductions.spaceFor(judge.system, extent.part), judge, limits, extent);
    } catch (error) {
      if (!(error instanceof Reconsider) || reductions.applied === 'none') throw error;
      if (!(error instanceof NewlyCalled)) reductions.ruleOut(reductions.applied, error.message);
    }
  }
}
