// `check` and `simulate` on many threads or machines, with the same reports as on one.
import { type CheckOptions, check } from '../../check/check.ts';
import { type Executor, thisThread } from '../../check/executor.ts';
import { runsOn } from '../../check/runs.ts';
import { type SimulateOptions, simulate, simulateOn } from '../../check/simulate.ts';
import { defaultMemoryMB } from '../../explore/search/space/limits.ts';
import type { Configuration } from '../../model/configure.ts';
import { WeftError } from '../../model/errors.ts';
import type { Report } from '../../model/report.ts';
import { executorOver, workerCount } from '../../node/executor/executor.ts';
import { collectGarbage } from '../../node/executor/garbage.ts';
import { Fingerprint } from '../../node/fingerprint/fingerprint.ts';

export interface SpreadOptions {
  /** Threads. Defaults to one a core. */
  workers?: number;
  /** Hands the tasks to the workers at this Redis URL. */
  redis?: string;
  /** The file that records the finished parts. */
  resume?: string;
  /** Of the prepared model. */
  fingerprint?: Fingerprint;
}

/** What a thread needs for a part of the usual size, and the main thread for the probe. */
const MEGABYTES = { thread: 600, main: 300 };
/** Threads take about 300 ms to start. A job in Redis costs more than a message to a thread, and may find many workers. */
const PACING = {
  threads: (count: number) => ({ ahead: 4 * count, leastRuns: 1, headStartMs: 300 }),
  redis: { ahead: 512, leastRuns: 50, headStartMs: 0 },
};

/** Undefined where this thread is all there is. `path` is the model's file, which each thread loads. */
async function executorFor(
  path: string,
  configuration: Configuration,
  { workers, redis, maxMemoryMB, fingerprint = new Fingerprint(path) }: SpreadOptions & CheckOptions,
  threads: number,
): Promise<Executor | undefined> {
  if (redis !== undefined) {
    if (workers !== undefined) {
      throw new WeftError('With --redis, the work is done by "weft worker": give --workers to that command.');
    }
    const { overRedis } = await import('../../node/executor/redis/client.ts');
    return executorOver(await overRedis(redis, path, configuration, fingerprint), fingerprint, false);
  }
  if (threads <= 1) return undefined;
  const { Pool } = await import('../../node/executor/pool.ts');
  return executorOver(new Pool({ path, params: configuration.params, maxMemoryMB }, threads), fingerprint, true);
}

export async function checkModel(
  path: string,
  configuration: Configuration,
  given: CheckOptions & SpreadOptions,
): Promise<Report> {
  const { parts = 1, workers, redis, resume, fingerprint = new Fingerprint(path) } = given;
  // This machine's memory says nothing about the workers behind a Redis.
  const { maxMemoryMB = redis === undefined ? defaultMemoryMB() : undefined } = given;
  const options = { ...given, maxMemoryMB, fingerprint };
  if (parts === 1 && redis === undefined && resume === undefined) return check(configuration, options);
  const affordable = Math.floor(((maxMemoryMB ?? 0) - MEGABYTES.main) / MEGABYTES.thread);
  const threads = parts === 1 ? 1 : Math.min(workerCount(workers), affordable);
  const executor =
    (await executorFor(path, configuration, options, threads)) ??
    thisThread(configuration, maxMemoryMB, collectGarbage);
  try {
    if (resume === undefined) return await check(configuration, options, executor);
    const { withJournal } = await import('../../node/executor/journal.ts');
    return await check(configuration, options, withJournal(executor, resume, fingerprint, configuration, options));
  } finally {
    await executor.close?.();
  }
}

export async function simulateModel(
  path: string,
  configuration: Configuration,
  options: SimulateOptions & SpreadOptions = {},
): Promise<Report> {
  const threads = workerCount(options.workers);
  const executor = await executorFor(path, configuration, options, threads);
  if (!executor) return simulate(configuration, options);
  const pacing = options.redis === undefined ? PACING.threads(threads) : PACING.redis;
  return simulateOn(runsOn(executor, pacing), configuration, options).finally(executor.close);
}
