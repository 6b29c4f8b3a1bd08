// Exhaustive search. It is handed a judge with its system, and a space: the graph of states, whole or reduced (space/,
// partial-order/, symmetry/). breadth-first.ts walks that graph and judges safety in each state. If nothing is violated,
// liveness.ts looks through the stored states for a fair run that never meets its goal. outlook/ explains a search
// that did not end. A program is searched by depth-first/, which needs no space, unless its reduction is ruled out.
import { type Predicate, predicateOf } from '../../kernel/conditions.ts';
import type { Judge } from '../../kernel/judge.ts';
import { ModelError, reachedBy } from '../../model/errors.ts';
import type { Answer } from '../../model/properties.ts';
import type { Failure } from '../../trace/counterexample.ts';
import { BreadthFirst, type Reviewer } from './breadth-first.ts';
import type { Accesses } from './depth-first/accesses.ts';
import { DepthFirst } from './depth-first/depth-first.ts';
import { busiestLine, Grader, HEAD_START, hasSchedule } from './depth-first/grader.ts';
import { runDepthFirst } from './depth-first/run.ts';
import { Tasks } from './depth-first/tasks.ts';
import { FullSpace } from './full-space.ts';
import { Graph } from './graph.ts';
import { type Lasso, LassoSearch } from './liveness.ts';
import { pathTo } from './paths.ts';
import { Limits, Stopped, stopIn } from './space/limits.ts';
import type { Part } from './space/part.ts';
import type { Space } from './space/space.ts';

/** How much of the runs one search is to cover. */
export interface Extent {
  readonly part: Part;
  readonly reviewer?: Reviewer;
  /** States deeper than this are not judged. */
  readonly horizon?: number;
  /** Whoever asks needs a search that can be divided into parts, however small it is. */
  readonly isDivisible?: boolean;
}

/** In the units of `BreadthFirst.work`. */
const GRADER_TURN = 50_000;

export const WHOLE: Extent = { part: [] };

/** What one exhaustive search has established so far. */
export interface Outcome<TWalk = BreadthFirst | DepthFirst> {
  readonly walk: TWalk;
  /** The properties shown to hold, witnesses aside. */
  readonly proven: Set<string>;
  failure?: Failure;
  stopped?: Stopped;
  /** Of a program's search that was cut short: the line of code whose steps multiply the states. */
  busiestLine?: string;
}

/** The trigger, with any text that it returns taken for true. */
function leniently({ evaluator }: Predicate): Predicate {
  const { condition } = evaluator;
  const test = (...given: never[]): boolean => Boolean((condition.test as (...given: never[]) => Answer)(...given));
  return predicateOf(evaluator.like({ ...condition, test }));
}

async function judgeLiveness(
  space: Space,
  judge: Judge,
  limits: Limits,
  outcome: Outcome<BreadthFirst>,
): Promise<void> {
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
    const text = trigger?.evaluator.text;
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

/** `work` sets the outcome's `failure`, or throws Stopped. */
async function concluded<TWalk>(
  outcome: Outcome<TWalk>,
  work: () => Promise<void>,
  limits: Limits,
  grader: Grader | undefined,
): Promise<Outcome<TWalk>> {
  limits.preemptions = undefined;
  try {
    await work();
  } catch (error) {
    // A model's own RangeError has become a ModelError by now, so this one is a failed allocation.
    if (error instanceof RangeError) outcome.stopped = new Stopped('max-memory', `Out of memory: ${error.message}`);
    else if (error instanceof Stopped) outcome.stopped = error;
    else throw error;
  }
  // That limit leaves time, and may have come before the grader's first turn.
  if (outcome.stopped?.bound === 'max-states') stopIn(() => grader?.goOnTo(limits.options.maxStates ?? 0));
  if (grader?.walk.failure) return { ...outcome, stopped: undefined, failure: grader.walk.failure };
  return outcome.stopped && grader ? { ...outcome, busiestLine: busiestLine(grader.walk) } : outcome;
}

function proveSafety(judge: Judge, limits: Limits, { proven }: Outcome): void {
  limits.refuseIfTruncated();
  for (const { name, kind } of judge.properties) if (kind === 'always') proven.add(name);
}

/** Gives the grader its turns, and the search's own reviewer its. */
function grading(grader: Grader, other: Reviewer | undefined): Reviewer {
  let due = 0;
  return {
    get work() {
      return Math.min(due, other?.work ?? Infinity);
    },
    async review(walk) {
      if (other && walk.work >= other.work) await other.review(walk);
      due = walk.work + GRADER_TURN;
      grader.keepUpWith(walk.store.size);
      if (grader.walk.failure) throw new Stopped('interrupt', 'The search of few preemptions has found a violation.');
    },
  };
}

export function search(space: Space, judge: Judge, limits: Limits, extent: Extent): Promise<Outcome<BreadthFirst>> {
  const outcome: Outcome<BreadthFirst> = { walk: new BreadthFirst(space, judge, limits), proven: new Set() };
  const isWhole = extent.part.length === 0 && extent.horizon === undefined && limits.options.maxDepth === undefined;
  const isGraded = isWhole && hasSchedule(judge.system) && judge.promised.length === 0;
  const grader = isGraded ? new Grader(judge, limits, new Tasks(judge.system)) : undefined;
  async function work(): Promise<void> {
    outcome.failure = await outcome.walk.run(
      grader ? grading(grader, extent.reviewer) : extent.reviewer,
      extent.horizon,
    );
    if (outcome.failure) return;
    proveSafety(judge, limits, outcome);
    await judgeLiveness(space, judge, limits, outcome);
  }
  return concluded(outcome, work, limits, grader);
}

/** Depth first, a counterexample may be longer than it need be. A small breadth-first search finds a shortest, or none. */
async function shortest(judge: Judge, limits: Limits): Promise<Failure | undefined> {
  const { signal, maxSeconds = Infinity } = limits.options;
  const few = new Limits({ signal, maxSeconds: maxSeconds - limits.seconds, maxStates: HEAD_START });
  return new BreadthFirst(new FullSpace(judge.system, few, []), judge, few).run().catch((error: unknown) => {
    if (error instanceof Stopped) return undefined;
    throw error;
  });
}

/** Without `accesses`, it takes no two steps for independent. */
export async function searchDepthFirst(
  judge: Judge,
  limits: Limits,
  accesses?: Accesses,
): Promise<Outcome<DepthFirst>> {
  const { maxPreemptions } = limits.options;
  const tasks = new Tasks(judge.system);
  const walk = new DepthFirst(judge, tasks, accesses);
  const grader = maxPreemptions === 0 ? undefined : new Grader(judge, limits, tasks, accesses);
  const outcome: Outcome<DepthFirst> = { walk, proven: new Set() };
  async function work(): Promise<void> {
    await runDepthFirst(walk, judge, limits, grader);
    outcome.failure = walk.failure;
    if (!walk.failure && !grader?.walk.failure) proveSafety(judge, limits, outcome);
  }
  const ended = await concluded(outcome, work, limits, grader);
  if (ended.stopped) return { ...ended, busiestLine: busiestLine(walk) };
  // A shorter run may have more preemptions than a bound allows.
  return ended.failure && maxPreemptions === undefined
    ? { ...ended, failure: (await shortest(judge, limits)) ?? ended.failure }
    : ended;
}
