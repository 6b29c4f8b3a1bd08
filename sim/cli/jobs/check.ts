import { type CheckOptions, check } from '../../check/check.ts';
import { type Crew, thisThread } from '../../check/parts/crew.ts';
import type { Configuration } from '../../model/configure.ts';
import { WeftError } from '../../model/errors.ts';
import type { Report } from '../../model/report.ts';
import { collectGarbage } from '../../node/distributed/parts/garbage.ts';
import { workerCount } from './workers.ts';

export interface SpreadOptions extends CheckOptions {
  /** Threads. Defaults to one a core. */
  workers?: number;
  /** Hands the parts to the workers at this Redis URL. */
  redis?: string;
  /** The file that records the finished parts. */
  resume?: string;
}

/** What a thread needs for a part of the usual size, and the main thread for the probe. */
const MEGABYTES = { thread: 600, main: 300 };

async function crewOf(path: string, configuration: Configuration, options: SpreadOptions): Promise<Crew> {
  const { workers, redis, maxMemoryMB = Number.POSITIVE_INFINITY } = options;
  if (redis !== undefined) {
    if (workers !== undefined) {
      throw new WeftError('With --redis, the parts are searched by "weft worker": give --workers to that command.');
    }
    return (await import('../../node/distributed/redis/crew.ts')).redisCrew(path, configuration, redis);
  }
  const count = Math.min(workerCount(workers), Math.floor((maxMemoryMB - MEGABYTES.main) / MEGABYTES.thread));
  if (count <= 1 || options.parts === 1) return thisThread(configuration, options.maxMemoryMB, collectGarbage);
  const { threadCrew } = await import('../../node/distributed/parts/threads.ts');
  // A job has a process of its own, which loads the model first of all.
  const loadedAt = performance.timeOrigin;
  return threadCrew({ path, params: configuration.params, maxMemoryMB: options.maxMemoryMB, loadedAt }, count);
}

/** `check` on many threads or machines, with the same report. `path` is the model's file, which each of them loads. */
export async function checkModel(path: string, configuration: Configuration, options: SpreadOptions): Promise<Report> {
  const { resume } = options;
  const journal =
    resume === undefined
      ? undefined
      : (await import('../../node/distributed/parts/journal.ts')).openJournal(resume, path, configuration, options);
  const crew = await crewOf(path, configuration, options);
  try {
    return await check(configuration, options, journal?.(crew) ?? crew);
  } finally {
    await crew.close?.();
  }
}
