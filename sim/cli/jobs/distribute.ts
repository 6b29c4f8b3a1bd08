import { type RunMaker, simulateOn, thisThread } from '../../check/simulate.ts';
import type { SimulateOptions } from '../../explore/random/options.ts';
import type { Configuration } from '../../model/configure.ts';
import { WeftError } from '../../model/errors.ts';
import type { Report } from '../../model/report.ts';
import { threads } from '../../node/distributed/threads.ts';
import { workerCount } from './workers.ts';

export interface DistributeOptions extends SimulateOptions {
  /** Threads. Defaults to one a core. */
  workers?: number;
  /** Hands the runs to the workers at this Redis URL. */
  redis?: string;
}

async function makerOf(path: string, { workers, redis }: DistributeOptions): Promise<RunMaker> {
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
  return simulateOn(await makerOf(path, options), configuration, options);
}
