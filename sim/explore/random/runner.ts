import { coverageOf } from '../../kernel/coverage/coverage.ts';
import { SeededRandom } from '../../kernel/seeded-random.ts';
import type { Configuration } from '../../model/configure.ts';
import { isWeftError, reachedBy } from '../../model/errors.ts';
import { Engine } from '../../trace/engine.ts';
import { type Halt, Run } from './run.ts';
import { drivers, type Strategy } from './strategies.ts';
import type { RunSummary } from './tally.ts';
import { type CheckedWorkload, workloadOf } from './workload.ts';

/** With a configuration and a run number, this settles a run. */
export interface Recipe {
  readonly seed: number;
  readonly strategy: Strategy;
  readonly keepGoing: boolean;
}

/** Run numbers, both ends included. */
export interface Range {
  readonly first: number;
  readonly last: number;
}

const DRAIN = { leastSteps: 500, perStepTaken: 10 };

/** Makes runs of one configuration. */
export class Runner {
  private readonly engine: Engine;
  private readonly workload: CheckedWorkload;

  constructor(configuration: Configuration, workload = workloadOf(configuration)) {
    this.engine = new Engine(configuration);
    this.workload = workload;
  }

  /** Throws a ModelError with the steps that reach it, unless a property broke first. */
  run({ seed, strategy, keepGoing }: Recipe, number: number, halts?: Halt): Run {
    const run = new Run(this.engine, new SeededRandom(seed, number), keepGoing, halts);
    const { script, weight, steps } = this.workload;
    try {
      run.start();
      if (script) script(run);
      else drivers[strategy](run, weight, steps);
      run.drain(DRAIN.leastSteps + DRAIN.perStepTaken * run.outcome.steps);
    } catch (error) {
      // A model need not cope with states beyond a broken invariant.
      if (!isWeftError(error) || !run.failure()) throw reachedBy(error, () => run.steps());
    }
    return run;
  }

  /** Ends with the first run that ends the simulation. */
  *outcomes(recipe: Recipe, { first, last }: Range): Generator<RunSummary> {
    for (let number = first; number <= last; number++) {
      const outcome = this.outcome(recipe, number, number === last);
      yield outcome;
      if (outcome.threw || (outcome.violated.length > 0 && !recipe.keepGoing)) return;
    }
  }

  private outcome(recipe: Recipe, number: number, isLast: boolean): RunSummary {
    try {
      const { outcome, judge } = this.run(recipe, number);
      return isLast || this.engine.isFull
        ? { ...outcome, coverage: coverageOf(judge, this.engine.configuration) }
        : outcome;
    } catch (error) {
      if (!isWeftError(error)) throw error;
      return { steps: 0, violated: [], witnessed: [], signals: {}, rested: false, threw: true };
    }
  }
}
