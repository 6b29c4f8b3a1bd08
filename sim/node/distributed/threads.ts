import { Tinypool } from 'tinypool';
import type { Job, RunMaker } from '../../check/simulate.ts';
import { type Range, Runner } from '../../explore/random/runner.ts';
import type { RunSummary } from '../../explore/random/tally.ts';
import { isWeftError, messageOf, WeftError } from '../../model/errors.ts';
import { entryArguments, entryFile } from '../entry.ts';
import { pieces, take, taskOf } from './task.ts';
import type serve from './thread.ts';

/** Threads take about this long to start, so a job that ends sooner is better off without them. */
const HEAD_START_MS = 300;
const TASK = { milliseconds: 50, maxRuns: 2000, aheadPerThread: 4 };

/** Spreads runs over threads. Timing decides only who makes a run, never what it finds. */
export function threads(path: string, count: number, headStart = HEAD_START_MS): RunMaker {
  return async function* (job) {
    const rest = yield* makeFirstRuns(job, headStart);
    if (rest.first > rest.last) return;
    const pool = new Tinypool({
      filename: entryFile('distributed/thread').href,
      minThreads: count,
      maxThreads: count,
      execArgv: entryArguments(),
    });
    let size = 1;
    let interrupt = (): void => {};
    const submit = async (range: Range): Promise<RunSummary[]> => {
      const { outcomes, milliseconds }: Awaited<ReturnType<typeof serve>> = await pool.run({
        path,
        task: taskOf(job, range),
      });
      const fitting = Math.ceil((outcomes.length * TASK.milliseconds) / milliseconds);
      size = Math.min(fitting, 2 * size, TASK.maxRuns);
      return outcomes;
    };
    const onAbort = (): void => interrupt();
    job.signal?.addEventListener('abort', onAbort);
    try {
      const ranges = pieces(rest, () => size);
      const ahead: Promise<RunSummary[]>[] = [];
      while (!job.signal?.aborted) {
        for (const range of take(ranges, count * TASK.aheadPerThread - ahead.length)) {
          const pending = submit(range);
          // It is awaited in its turn, or never if the job ends first.
          pending.catch(() => {});
          ahead.push(pending);
        }
        const next = ahead.shift();
        if (!next) return;
        yield await new Promise<RunSummary[]>((resolve, reject) => {
          interrupt = () => resolve([]);
          next.then(resolve, reject);
        });
      }
    } catch (error) {
      throw isWeftError(error) ? error : new WeftError(`A worker thread failed: ${messageOf(error)}`, { cause: error });
    } finally {
      job.signal?.removeEventListener('abort', onAbort);
      await pool.destroy();
    }
  };
}

/** Makes runs on this thread for a while, and returns those that are left. */
function* makeFirstRuns(
  { configuration, recipe, range }: Job,
  milliseconds: number,
): Generator<Iterable<RunSummary>, Range> {
  const runner = new Runner(configuration);
  const until = performance.now() + milliseconds;
  let { first } = range;
  for (; first <= range.last && performance.now() < until; first++)
    yield runner.outcomes(recipe, { first, last: first });
  return { first, last: range.last };
}
