import { setTimeout as sleep } from 'node:timers/promises';
import type { Queue } from 'bullmq';
import type { RunMaker } from '../../../check/simulate.ts';
import type { RunSummary } from '../../../explore/random/tally.ts';
import { WeftError } from '../../../model/errors.ts';
import { pieces, take, taskOf } from '../task.ts';
import { addressOf } from './connection.ts';
import { type JobData, jobId, queueOf, RUNS_PER_JOB } from './protocol.ts';
import { openQueue, WORKER_PATIENCE_MS } from './queue.ts';

const JOBS_AHEAD = 512;
const POLL_MS = 25;
const KEPT = { age: 600, count: 4 * JOBS_AHEAD };

type Jobs = Queue<JobData, RunSummary[]>;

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
async function resultOf(queue: Jobs, data: JobData, { signal, watchWorkers }: Wait): Promise<RunSummary[]> {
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
export function overRedis(path: string, url: string, patience = WORKER_PATIENCE_MS): RunMaker {
  // A mistyped URL is refused before any run is made.
  addressOf(url);
  return async function* (job) {
    const link = await openQueue<JobData, RunSummary[]>(path, job.configuration, url, queueOf, patience);
    const { queue, model, watchWorkers } = link;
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
      throw link.failure(error);
    } finally {
      // Another client that wants one of these adds it again.
      await Promise.allSettled(ahead.map((data) => queue.remove(jobId(data))));
      await link.close();
    }
  };
}
