// A long job is cut into tasks: the parts of a search, or ranges of a simulation's runs. A task and its answer are plain
// data, so an executor can perform it on this thread, on another, or on another machine (see sim/node/executor).
import { Audit } from '../audit/audit.ts';
import { type Range, type Recipe, Runner } from '../explore/random/runner.ts';
import type { RunSummary } from '../explore/random/tally.ts';
import { Limits } from '../explore/search/space/limits.ts';
import type { Configuration } from '../model/configure.ts';
import type { Property } from '../model/properties.ts';
import type { Control } from '../model/report.ts';
import { Checker } from './checker.ts';
import { type PartAnswer, type PartTask, searchPart } from './parts/task.ts';

export interface RunsTask {
  readonly judged: readonly string[];
  readonly recipe: Recipe;
  readonly range: Range;
}

export interface RunsAnswer {
  readonly outcomes: RunSummary[];
  readonly milliseconds: number;
}

export type Task = PartTask | RunsTask;

export type Answer<TTask extends Task = Task> = TTask extends PartTask ? PartAnswer : RunsAnswer;

export interface TaskControl<TTask extends Task = Task> extends Control {
  readonly signal: AbortSignal;
  /** Given if the task may as well be performed on the caller's thread, which is idle and has it prepared. */
  readonly here?: () => Promise<Answer<TTask>>;
}

export interface Executor {
  /** Whether it works while this thread is busy. */
  readonly isParallel?: boolean;
  /** Whether it keeps answers for a later sitting. */
  readonly isResumable?: boolean;
  /** Of its processes, apart from this one. */
  readonly memoryBytes?: () => number;
  /** Rejects with what the model throws. After an abort it settles soon, if need be without an answer. */
  run<TTask extends Task>(task: TTask, control: TaskControl<TTask>): Promise<Answer<TTask> | undefined>;
  close?(): Promise<void>;
}

/** A thread's tasks are all of one job, and its runner's memo is worth keeping between them. */
const runners = new WeakMap<Configuration, Runner>();

function makeRuns(configuration: Configuration, judged: Property[], { recipe, range }: RunsTask): RunsAnswer {
  const runner = runners.get(configuration) ?? new Runner({ ...configuration, judged });
  runners.set(configuration, runner);
  const started = performance.now();
  return { outcomes: [...runner.outcomes(recipe, range)], milliseconds: performance.now() - started };
}

/** One task after another, on this thread. `tidy` runs before each part. */
export function thisThread(configuration: Configuration, maxMemoryMB?: number, tidy?: () => void): Executor {
  const audit = new Audit();
  const perform = async (task: Task, { here, signal, onProgress }: TaskControl): Promise<Answer | undefined> => {
    if (here) return here();
    if (signal.aborted) return undefined;
    const judged = configuration.properties.filter(({ name }) => task.judged.includes(name));
    if ('range' in task) return makeRuns(configuration, judged, task);
    tidy?.();
    const limits = new Limits({ ...task.bounds, maxMemoryMB, signal, onProgress });
    return searchPart(new Checker({ ...configuration, judged }, task.reduction, limits, audit), task);
  };
  let latest: Promise<unknown> = Promise.resolve();
  return {
    run<TTask extends Task>(task: TTask, control: TaskControl<TTask>) {
      const answer = latest.then(() => perform(task, control));
      latest = answer.catch(() => {});
      return answer as Promise<Answer<TTask> | undefined>;
    },
  };
}
