import { rangeOf, recipeOf, type SimulateOptions } from '../explore/random/options.ts';
import { type Range, type Recipe, Runner } from '../explore/random/runner.ts';
import type { RunSummary } from '../explore/random/tally.ts';
import { Tally } from '../explore/random/tally.ts';
import { withDemands } from '../explore/random/workload.ts';
import { within } from '../kernel/deadline.ts';
import type { Judge } from '../kernel/judge.ts';
import { Pace } from '../kernel/pace.ts';
import type { Configuration } from '../model/configure.ts';
import { ModelError, WeftError } from '../model/errors.ts';
import { count } from '../model/printable.ts';
import type { Report } from '../model/report.ts';
import { confirm, counterexampleOf } from '../trace/counterexample.ts';
import { judgeOf } from '../trace/judge-cache.ts';
import { shrink } from '../trace/shrink/shrink.ts';
import { scopeOf } from './scope.ts';

export type { SimulateOptions };

export interface Simulation {
  readonly configuration: Configuration;
  readonly recipe: Recipe;
  readonly range: Range;
  readonly signal?: AbortSignal;
}

/** Makes a simulation's runs, wherever it likes, and yields their outcomes in the order of their numbers. */
export type RunMaker = (simulation: Simulation) => AsyncIterable<Iterable<RunSummary>> | Iterable<Iterable<RunSummary>>;

export const thisThread: RunMaker = ({ configuration, recipe, range }) => [
  new Runner(configuration).outcomes(recipe, range),
];

/** Seeded random runs, on this thread. */
export function simulate(configuration: Configuration, options: SimulateOptions = {}): Promise<Report> {
  return simulateOn(thisThread, configuration, options);
}

export async function simulateOn(maker: RunMaker, selected: Configuration, options: SimulateOptions): Promise<Report> {
  const { maxSeconds = Number.POSITIVE_INFINITY } = options;
  if (!(maxSeconds > 0)) throw new WeftError(`maxSeconds must be above 0, not ${maxSeconds}.`);
  const [recipe, range] = [recipeOf(options), rangeOf(options)];
  await selected.model.prepare?.();
  const report = await within(maxSeconds, options, (control) => makeRuns(maker, selected, recipe, range, control));
  const scoped = { ...report, scope: scopeOf(selected) };
  if (report.bound !== 'interrupt' || options.signal?.aborted) return scoped;
  const reason = `The simulation reached its limit of ${maxSeconds} s (max-time), after ${count(report.runs ?? 0, 'run')}.`;
  return { ...scoped, bound: 'max-time', ...(report.reason && { reason }) };
}

async function makeRuns(
  maker: RunMaker,
  selected: Configuration,
  recipe: Recipe,
  range: Range,
  options: SimulateOptions,
): Promise<Report> {
  const started = performance.now();
  const simulation = { configuration: withDemands(selected), recipe, range, signal: options.signal };
  const { tally, failed } = await gather(maker, simulation, options);
  const newJudge = (): Judge => judgeOf(simulation.configuration);
  const summary = {
    ...tally.report(simulation.configuration, range.last - range.first + 1, newJudge),
    seed: recipe.seed,
  };
  const found = failed && (await explain(simulation, failed, summary.properties, options));
  return { ...summary, ...found, seconds: (performance.now() - started) / 1000 };
}

interface FailedRun {
  readonly number: number;
  readonly outcome: RunSummary;
}

async function gather(
  maker: RunMaker,
  simulation: Simulation,
  { onProgress }: SimulateOptions,
): Promise<{ tally: Tally; failed?: FailedRun }> {
  const tally = new Tally();
  const pace = new Pace();
  let failed: FailedRun | undefined;
  if (simulation.signal?.aborted) return { tally };
  for await (const outcomes of maker(simulation)) {
    for (const outcome of outcomes) {
      const number = simulation.range.first + tally.runs;
      if (outcome.impurity) throw new ModelError(outcome.impurity, { code: 'impure-model' });
      if (outcome.threw) return { tally, failed: { number, outcome } };
      tally.add(outcome);
      if (outcome.violated.length > 0) failed ??= { number, outcome };
      if (pace.due()) {
        onProgress?.({ phase: 'simulate', runs: tally.runs, failedRuns: tally.failedRuns, steps: tally.steps });
        await pace.rest();
      }
      if (simulation.signal?.aborted || (failed && !simulation.recipe.keepGoing)) return { tally, failed };
    }
  }
  return { tally, failed };
}

/** Makes the failed run again, here, for its steps. That also rethrows an error which the model threw elsewhere. */
async function explain(
  { configuration, recipe }: Simulation,
  { number, outcome }: FailedRun,
  properties: Report['properties'],
  options: SimulateOptions,
): Promise<Partial<Report>> {
  const failure = new Runner(configuration).run({ ...recipe, keepGoing: false }, number).failure();
  if (!failure || failure.property !== outcome.violated[0]) {
    throw new ModelError(
      `Run ${number} failed, but not in the same way when it was made again. ` +
        'The machines, properties and workload of a model must be pure, and the same on every worker.',
    );
  }
  const whole = counterexampleOf(configuration, failure);
  const shrinks = options.shrink !== false;
  const counterexample = shrinks ? await shrink(configuration.model, whole, options) : whole;
  const { explanation } = confirm(configuration.model, counterexample);
  return {
    properties: properties.map((entry) =>
      entry.name === failure.property && explanation ? { ...entry, explanation } : entry,
    ),
    counterexample,
    failedRun: number,
    // The count of failures, or the shrinking, was cut short.
    ...(options.signal?.aborted && { bound: 'interrupt' }),
    ...(shrinks && { shrunkFrom: failure.steps.length }),
  };
}
