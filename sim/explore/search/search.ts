// Exhaustive search. It is handed a judge with its system, and a space: the graph of states, whole or reduced (space/,
// partial-order/, symmetry/). breadth-first.ts walks that graph and judges safety in each state. If nothing is violated,
// liveness.ts looks through the stored states for a fair run that never meets its goal. outlook/ explains a search
// that did not end.
import { type Predicate, predicateOf } from '../../kernel/conditions.ts';
import type { Judge } from '../../kernel/judge.ts';
import { ModelError, reachedBy } from '../../model/errors.ts';
import type { Answer } from '../../model/properties.ts';
import type { Failure } from '../../trace/counterexample.ts';
import { BreadthFirst, type Reviewer } from './breadth-first.ts';
import { Graph } from './graph.ts';
import { type Lasso, LassoSearch } from './liveness.ts';
import { pathTo } from './paths.ts';
import { type Limits, Stopped } from './space/limits.ts';
import type { Part } from './space/part.ts';
import type { Space } from './space/space.ts';

/** How much of the runs one search is to cover. */
export interface Extent {
  readonly part: Part;
  readonly reviewer?: Reviewer;
  /** States deeper than this are not judged. */
  readonly horizon?: number;
}

export const WHOLE: Extent = { part: [] };

/** What one exhaustive search has established so far. */
export interface Outcome {
  readonly walk: BreadthFirst;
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

async function judgeLiveness(space: Space, judge: Judge, limits: Limits, outcome: Outcome): Promise<void> {
  const { store } = outcome.walk;
  const { system } = judge;
  if (judge.promised.length === 0) return;
  const graph = new Graph(judge, outcome.walk, limits);
  let cutOff: string | undefined;
  const find = (lassos: LassoSearch): Promise<Lasso | undefined> =>
    lassos.find().catch((error: unknown) => {
      throw reachedBy(error, () => system.stepsOf(pathTo(space, store, graph.lastJudged).moves));
    });
  for (const {
    property: { name: property },
    trigger,
    goal,
  } of judge.promised) {
    const lassos = new LassoSearch(graph, { trigger, goal }, limits);
    const lasso = await find(lassos);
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
    if (lassos.triggered) judge.triggered.add(property);
    if (lassos.cutOff) cutOff ??= property;
    else outcome.proven.add(property);
  }
  if (cutOff === undefined) return;
  throw new Stopped(
    'constraint',
    `A run leaves the constraints while it still owes the goal of "${cutOff}", and may never meet it. ` +
      'Bound the model with a budget, or judge that property on a finite version of it.',
  );
}

export async function search(space: Space, judge: Judge, limits: Limits, extent: Extent): Promise<Outcome> {
  const outcome: Outcome = { walk: new BreadthFirst(space, judge, limits), proven: new Set() };
  try {
    outcome.failure = await outcome.walk.run(extent.reviewer, extent.horizon);
    if (outcome.failure) return outcome;
    limits.refuseIfTruncated();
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
