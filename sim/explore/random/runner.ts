// This folder makes seeded random runs: many for `simulate`, and a few ahead of a search (probe.ts). A run is settled
// by a seed and its number, so any thread can make it, and a failed one can be made again for its steps. A strategy or
// the model's own script picks the steps, and the run is then drained, so that liveness can be judged at rest.
import { Audit } from '../../audit/audit.ts';
import { coverageOf } from '../../kernel/coverage/coverage.ts';
import type { Judge } from '../../kernel/judge.ts';
import { SeededRandom } from '../../kernel/seeded-random.ts';
import type { Configuration } from '../../model/configure.ts';
import { isWeftError, reachedBy } from '../../model/errors.ts';
import { JudgeCache } from '../../trace/judge-cache.ts';
import { noteChances, planFaults, withoutFaults } from './faults.ts';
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
  private readonly judges: JudgeCache;
  private readonly workload: CheckedWorkload;
  private readonly audit = new Audit();
  private watched: Judge | undefined;
  private runsMade = 0;
  private nextAudit = 0;

  constructor(configuration: Configuration, workload = workloadOf(configuration)) {
    this.judges = new JudgeCache(configuration);
    this.workload = workload;
  }

  /** Throws a ModelError with the steps that reach it, unless a property broke first. */
  run({ seed, strategy, keepGoing }: Recipe, number: number, halts?: Halt): Run {
    const judge = this.judges.forRun();
    const newRun = (): Run => new Run(judge, new SeededRandom(seed, number), keepGoing, halts);
    const { script, weight, spreadFaults } = this.workload;
    if (script || !spreadFaults) return this.drive(newRun(), strategy, weight);
    const trial = newRun();
    const chances = noteChances(trial, weight);
    this.drive(trial, strategy, withoutFaults(weight));
    if (chances.size === 0 || trial.failure()) return trial;
    const run = newRun();
    planFaults(run, weight, chances, trial.outcome.steps, trial.random);
    return this.drive(run, strategy, withoutFaults(weight));
  }

  private drive(run: Run, strategy: Strategy, weight: CheckedWorkload['weight']): Run {
    const { script, steps, samples } = this.workload;
    run.samples = samples;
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
      if (outcome.threw || outcome.impurity || (outcome.violated.length > 0 && !recipe.keepGoing)) return;
    }
  }

  private outcome(recipe: Recipe, number: number, isLast: boolean): RunSummary {
    try {
      const judge = this.judges.forRun();
      if (judge !== this.watched) this.audit.watch(judge);
      this.watched = judge;
      const { outcome } = this.run(recipe, number);
      this.runsMade++;
      if (!isLast && !this.judges.isFull) return outcome;
      const impurity = outcome.violated.length === 0 ? this.impurityOf(judge) : undefined;
      return { ...outcome, coverage: coverageOf(judge, this.judges.configuration), impurity };
    } catch (error) {
      if (!isWeftError(error)) throw error;
      return { steps: 0, violated: [], witnessed: [], signals: {}, rested: false, threw: true };
    }
  }

  /** An audit costs as much as many runs, so the next one waits until the runs have doubled. */
  private impurityOf(judge: Judge): string | undefined {
    if (this.runsMade < this.nextAudit) return undefined;
    this.nextAudit = 2 * this.runsMade;
    try {
      this.audit.refuseImpurity(judge);
      return undefined;
    } catch (error) {
      if (isWeftError(error)) return error.message;
      throw error;
    }
  }
}
