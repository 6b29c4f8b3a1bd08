// A simulation as tasks. Timing decides only who makes a run and never what it finds, as the answers are read in order.
import { Runner } from '../explore/random/runner.ts';
import type { Executor, RunsAnswer } from './executor.ts';
import type { RunMaker } from './simulate.ts';

export interface Pacing {
  /** How many tasks are under way or waiting at a time. */
  readonly ahead: number;
  /** The runs of a task. Beyond these, a task gets as many as take `TASK_MILLISECONDS`. */
  readonly leastRuns: number;
  /** For so long the runs are made on this thread, so that a short job does not wait for others to start. */
  readonly headStartMs: number;
}

const TASK_MILLISECONDS = 50;
const MAX_RUNS_PER_TASK = 2000;

export function runsOn(executor: Executor, { ahead, leastRuns, headStartMs }: Pacing): RunMaker {
  return async function* ({ configuration, recipe, range, signal }) {
    let { first } = range;
    const runner = new Runner(configuration);
    for (const until = performance.now() + headStartMs; first <= range.last && performance.now() < until; first++) {
      yield runner.outcomes(recipe, { first, last: first });
    }
    const judged = configuration.judged.map(({ name }) => name);
    const end = new AbortController();
    const control = { signal: signal ? AbortSignal.any([signal, end.signal]) : end.signal };
    const pending: Promise<RunsAnswer | undefined>[] = [];
    try {
      for (let size = leastRuns; ; ) {
        for (; pending.length < ahead && first <= range.last; first += size) {
          const task = { judged, recipe, range: { first, last: Math.min(range.last, first + size - 1) } };
          pending.push(executor.run(task, control));
          // It is awaited in its turn, or never if the job ends first.
          pending.at(-1)?.catch(() => {});
        }
        const answer = await pending.shift();
        if (!answer) return;
        const fitting = Math.ceil((answer.outcomes.length * TASK_MILLISECONDS) / answer.milliseconds);
        size = Math.max(leastRuns, Math.min(fitting, 2 * size, MAX_RUNS_PER_TASK));
        yield answer.outcomes;
      }
    } finally {
      end.abort();
      await Promise.allSettled(pending);
    }
  };
}
