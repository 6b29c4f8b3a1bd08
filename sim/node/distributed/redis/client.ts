import { setTimeout as sleep } from 'node:timers/promises';
import type { Queue } from 'bullmq';
import { isWeftError, messageOf, WeftError } from '../../../model/errors.ts';
import type { Source } from '../../../random/simulate.ts';
import type { Outcome } from '../../../random/tally.ts';
import { builtInModels } from '../../models.ts';
import { shellWord } from '../../shell-word.ts';
import { pieces, take, taskOf } from '../task.ts';
import { addressOf, CONNECT_TIMEOUT_MS, connect, loadPeers, QUEUE_OPTIONS } from './connection.ts';
import { contentHash } from './hash.ts';
import { isServed } from './presence.ts';
import { type JobData, jobId, queueOf, RUNS_PER_JOB } from './protocol.ts';

const JOBS_AHEAD = 512;
const POLL_MS = 25;
const WORKER_PATIENCE_MS = 10_000;
const KEPT = { age: 600, count: 4 * JOBS_AHEAD };

type Jobs = Queue<JobData, Outcome[]>;

/** Adding a job that is there already does nothing, so two clients share the work that they have in common. */
async function enqueue(queue: Jobs, data: JobData): Promise<void> {
  const { first, last } = data.task.range;
  const earlier = await queue.getJob(jobId(data));
  // The worker that refused it may have been replaced since.
  if (await earlier?.isFailed()) await queue.remove(jobId(data));
  const options = { jobId: jobId(data), attempts: 3, removeOnComplete: KEPT, removeOnFail: KEPT };
  await queue.add(`runs ${first} to ${last} of ${data.model}`, data, options);
}

interface Wait {
  readonly signal?: AbortSignal;
  /** Throws once no worker has been seen for too long. */
  watchWorkers(): Promise<void>;
}

/** Each range is read once, in its turn, so it does not matter how often it was made. */
async function resultOf(queue: Jobs, data: JobData, { signal, watchWorkers }: Wait): Promise<Outcome[]> {
  while (!signal?.aborted) {
    const job = await queue.getJob(jobId(data));
    if (!job) await enqueue(queue, data);
    else if (job.returnvalue) return job.returnvalue;
    else if (job.finishedOn) throw new WeftError(`A worker gave up ${job.name}. ${job.failedReason}`);
    await watchWorkers();
    await sleep(POLL_MS);
  }
  return [];
}

/** Hands runs to `weft worker` processes, through Redis. */
export function overRedis(path: string, url: string, patience = WORKER_PATIENCE_MS): Source {
  const address = addressOf(url);
  return async function* (job) {
    const builtInName = [...builtInModels()].find(([, file]) => file === path)?.[0];
    const model = {
      model: builtInName ?? job.configuration.model.name,
      builtIn: Boolean(builtInName),
      hash: contentHash(path),
    };
    const connection = await connect(url, { retryStrategy: () => null, commandTimeout: CONNECT_TIMEOUT_MS });
    const queue: Jobs = new (await loadPeers()).bullmq.Queue(queueOf(model.model, model.builtIn), {
      connection,
      ...QUEUE_OPTIONS,
    });
    // Failures reach the calls below.
    queue.on('error', () => {});
    let workerSeenAt = performance.now();
    const watchWorkers = async (): Promise<void> => {
      if (performance.now() - workerSeenAt < patience / 10) return;
      if (await isServed(connection, queue.name)) workerSeenAt = performance.now();
      if (performance.now() - workerSeenAt < patience) return;
      const command = `weft worker ${model.builtIn ? '' : `${shellWord(path)} `}--redis ${address}`;
      throw new WeftError(
        `No worker has served model ${model.model} for ${patience / 1000} s. Start one with: ${command}`,
      );
    };
    const ahead: JobData[] = [];
    try {
      const ranges = pieces(job.range, () => RUNS_PER_JOB);
      while (!job.signal?.aborted) {
        const added = take(ranges, JOBS_AHEAD - ahead.length).map((range) => ({ ...model, task: taskOf(job, range) }));
        ahead.push(...added);
        await Promise.all(added.map((data) => enqueue(queue, data)));
        if (ahead.length === 0) return;
        yield await resultOf(queue, ahead[0], { signal: job.signal, watchWorkers });
        ahead.shift();
      }
    } catch (error) {
      throw isWeftError(error)
        ? error
        : new WeftError(`Redis at ${address} failed: ${messageOf(error)}`, { cause: error });
    } finally {
      // Another client that wants one of these adds it again.
      await Promise.allSettled(ahead.map((data) => queue.remove(jobId(data))));
      await queue.close().catch(() => {});
      connection.disconnect();
    }
  };
}
