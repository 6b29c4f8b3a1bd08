import { availableParallelism } from 'node:os';
import type { Configuration } from '../../model/configure.ts';
import { WeftError } from '../../model/errors.ts';
import type { Report } from '../../model/report.ts';
import { threads } from '../../node/distributed/threads.ts';
import { type SimulateOptions, wholeNumber } from '../../random/options.ts';
import { type Source, simulateOn, thisThread } from '../../random/simulate.ts';

export interface DistributeOptions extends SimulateOptions {
  /** Threads. Defaults to one a core. */
  workers?: number;
  /** Hands the runs to the workers at this Redis URL. */
  redis?: string;
}

const MAX_WORKERS = 256;

export function workerCount(workers = Math.min(availableParallelism(), MAX_WORKERS)): number {
  return wholeNumber('The number of workers', workers, 1, MAX_WORKERS);
}

async function sourceOf(path: string, { workers, redis }: DistributeOptions): Promise<Source> {
  if (redis === undefined) return workerCount(workers) === 1 ? thisThread : threads(path, workerCount(workers));
  if (workers !== undefined) {
    throw new WeftError('With --redis, the runs are made by "weft worker": give --workers to that command.');
  }
  return (await import('../../node/distributed/redis/client.ts')).overRedis(path, redis);
}

/** `simulate` on many threads or machines, with the same report. `path` is the model's file, which each of them loads. */
export async function simulateModel(
  path: string,
  configuration: Configuration,
  options: DistributeOptions = {},
): Promise<Report> {
  return simulateOn(await sourceOf(path, options), configuration, options);
}
