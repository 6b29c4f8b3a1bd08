// `weft worker`: takes jobs from Redis and performs them on threads, so that this one is free to renew its locks.
// Each client gets threads of its own, which load the model afresh. So nothing carries over from one job to another.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Job } from 'bullmq';
import { defaultMemoryMB } from '../../../explore/search/space/limits.ts';
import { messageOf, WeftError } from '../../../model/errors.ts';
import type { Progress } from '../../../model/report.ts';
import { builtInModels, type LoadedModel } from '../../models.ts';
import { Pool } from '../pool.ts';
import { addressOf, connect, loadPeers, QUEUE_OPTIONS } from './connection.ts';
import {
  clientKey,
  HEARTBEAT_MS,
  type JobData,
  type JobResult,
  LAPSE_MS,
  queueOf,
  type SharedSubject,
  workersKey,
} from './protocol.ts';

export interface WorkerOptions {
  /** Served beside the built-in models. */
  model?: LoadedModel;
  concurrency: number;
  log(line: string): void;
}

// A job made twice does no harm, so a silent worker's jobs are handed on quickly.
const RECOVERY = { lockDuration: LAPSE_MS, stalledInterval: HEARTBEAT_MS, maxStalledCount: 5 };
const WATCH_MS = 300;

/** Serves jobs until the returned function is called, which lets the jobs in hand finish. */
export async function startWorker(
  url: string,
  { model, concurrency, log }: WorkerOptions,
): Promise<() => Promise<void>> {
  // As BullMQ's guide to production advises for a worker: its commands wait for as long as Redis is away.
  const redis = await connect(url, { maxRetriesPerRequest: null });
  const { bullmq } = await loadPeers();
  const own = model?.builtIn === false ? model : undefined;
  const queues = own ? [queueOf(), queueOf(own.model.name)] : [queueOf()];
  const worker = randomUUID();
  const pools = new Map<string, { pool: Pool; jobs: number }>();

  async function serve(job: Job<JobData>): Promise<JobResult> {
    const { client, outdated, task, accepted } = job.data;
    // The pause leaves most of the jobs to the workers that can do them.
    if (outdated.includes(worker)) return sleep(WATCH_MS, { worker });
    const subject = await redis.hget(clientKey(client), 'subject');
    if (subject === null) return { worker };
    const { builtIn, params, expected }: SharedSubject = JSON.parse(subject);
    const path = builtIn === undefined ? own?.path : builtInModels().get(builtIn);
    if (!path) return { worker, reply: { refusal: `there is no model named "${builtIn}"` } };
    const threads = pools.get(client) ?? {
      pool: new Pool({ path, params, expected, maxMemoryMB: defaultMemoryMB() }, concurrency),
      jobs: 0,
    };
    pools.set(client, threads);
    const abort = new AbortController();
    let progress: Progress | undefined;
    const watching = every(WATCH_MS, async () => {
      const [isWanted, isHalted] = await redis.hmget(clientKey(client), 'subject', job.id as string);
      if (!isWanted || isHalted) abort.abort();
      if (progress) await job.updateProgress({ worker, progress });
    });
    const onProgress = (latest: Progress): void => {
      progress = latest;
    };
    log(`Started ${job.name}.`);
    threads.jobs++;
    try {
      const reply = await threads.pool.run({ task, accepted }, { signal: abort.signal, onProgress });
      if (reply && 'refusal' in reply) log(`Refused ${job.name}: ${reply.refusal}.`);
      return { worker, reply, halted: abort.signal.aborted };
    } finally {
      threads.jobs--;
      clearInterval(watching);
    }
  }

  /** While Redis is away, commands would pile up. */
  function every(milliseconds: number, work: () => Promise<void>): NodeJS.Timeout {
    return setInterval(() => redis.status === 'ready' && work().catch(() => {}), milliseconds);
  }

  /** Shows clients that this worker is there, and ends the threads of those that are gone. */
  async function beat(): Promise<void> {
    for (const key of queues.map(workersKey)) {
      await redis.hset(key, worker, randomUUID());
      await redis.pexpire(key, LAPSE_MS);
    }
    for (const [client, threads] of pools) {
      if (!(await redis.exists(clientKey(client))) && threads.jobs === 0 && pools.delete(client))
        await threads.pool.close();
    }
  }

  await beat().catch((error) => {
    redis.disconnect();
    throw new WeftError(`Redis at ${addressOf(url)} failed: ${messageOf(error)}`, { code: 'redis-unreachable' });
  });
  const beating = every(HEARTBEAT_MS, beat);
  redis.on('reconnecting', () => log('Lost Redis; connecting again.'));
  const workers = queues.map((queue) =>
    new bullmq.Worker(queue, serve, { connection: redis, concurrency, ...RECOVERY, ...QUEUE_OPTIONS })
      .on('failed', (job, error) => log(`Gave up ${job?.name ?? 'a job'}. ${error.message}`))
      .on('error', (error) => redis.status === 'ready' && log(error.message)),
  );
  await Promise.all(workers.map((one) => one.waitUntilReady()));
  return async () => {
    await Promise.all(workers.map((one) => one.close(redis.status !== 'ready')));
    clearInterval(beating);
    await Promise.all([...pools.values()].map(({ pool }) => pool.close()));
    redis.disconnect();
  };
}
