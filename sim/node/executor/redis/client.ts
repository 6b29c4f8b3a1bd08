// Hands tasks to `weft worker` processes. One loop compares the tasks that are wanted with the jobs that Redis has, and
// adds again whatever is missing or came back unusable. So a restart of Redis, with or without its data, a lost worker
// and an outdated one all cost only time. `protocol.ts` describes the keys.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Queue } from 'bullmq';
import type { Redis } from 'ioredis';
import type { Task, TaskControl } from '../../../check/executor.ts';
import { DISCARDED } from '../../../check/parts/task.ts';
import type { Configuration } from '../../../model/configure.ts';
import { isWeftError, messageOf, WeftError } from '../../../model/errors.ts';
import type { Fingerprint } from '../../fingerprint/fingerprint.ts';
import { builtInModels } from '../../models.ts';
import { shellWord } from '../../shell-word.ts';
import type { Transport } from '../executor.ts';
import { GRACE_MILLISECONDS } from '../pool.ts';
import type { Reply, TaskRequest } from '../serve.ts';
import { addressOf, CONNECT_TIMEOUT_MS, connect, loadPeers, QUEUE_OPTIONS } from './connection.ts';
import {
  clientKey,
  type JobData,
  type JobProgress,
  type JobResult,
  LAPSE_MS,
  queueOf,
  workersKey,
} from './protocol.ts';

const POLL_MS = 50;
/** How long a client goes on without a worker that can serve it, and without Redis. */
export const PATIENCE_MS = { worker: 10_000, redis: 30_000 };
/** The client removes each job that it has read. The age is for those of a client that was killed. */
const JOB_OPTIONS = { attempts: 3, removeOnComplete: { age: 600 }, removeOnFail: { age: 600 } };

interface Wanted {
  readonly request: TaskRequest;
  readonly control: TaskControl;
  resolve(reply: Reply | undefined): void;
  reject(error: unknown): void;
  wasAdded?: boolean;
  haltedAt?: number;
}

const nameOf = (task: Task, id: string): string =>
  'range' in task ? `runs ${task.range.first} to ${task.range.last}` : `part ${id.split('-').at(-1)}`;

export async function overRedis(
  url: string,
  path: string,
  { model, params }: Configuration,
  fingerprint: Fingerprint,
  patience = PATIENCE_MS,
): Promise<Transport> {
  fingerprint.requireComparable('--redis');
  const builtIn = [...builtInModels()].find(([, file]) => file === path)?.[0];
  const subject = JSON.stringify({ builtIn, params, expected: fingerprint.loaded });
  // As BullMQ's guide to production advises for a queue: it reconnects, and meanwhile its commands fail at once.
  const redis: Redis = await connect(url, { enableOfflineQueue: false, commandTimeout: CONNECT_TIMEOUT_MS });
  const queue: Queue<JobData, JobResult> = new (await loadPeers()).bullmq.Queue(
    queueOf(builtIn ? undefined : model.name),
    { connection: redis, ...QUEUE_OPTIONS },
  );
  // The same errors reach the loop, through the commands that fail.
  queue.on('error', () => {});
  const client = randomUUID();
  const wanted = new Map<string, Wanted>();
  /** By worker, why its results are of no use. */
  const outdated = new Map<string, string>();
  const memory = new Map<string, number>();
  let heartbeats: Record<string, string> = {};
  let count = 0;
  let isClosed = false;
  /** How long each has been missed. It counts rounds of the loop, as this thread may be busy for long between two. */
  const missed = { worker: 0, redis: 0 };

  function isUsable({ worker, reply, halted }: JobResult, { control }: Wanted): boolean {
    const cause = reply && ('refusal' in reply ? reply.refusal : reply.inputs && fingerprint.difference(reply.inputs));
    if (cause) outdated.set(worker, cause);
    return !cause && (control.signal.aborted || (reply !== undefined && !halted));
  }

  /** Moves one task on. Its job is not waiting: it is under way, has ended, or does not exist. */
  async function attend(id: string, task: Wanted): Promise<void> {
    const job = await queue.getJob(id);
    const result = job?.returnvalue;
    if (job && !job.finishedOn) {
      const { worker, progress } = (job.progress || {}) as Partial<JobProgress>;
      if (worker && progress) memory.set(worker, progress.memoryBytes);
      if (progress) task.control.onProgress?.(progress);
      return;
    }
    if (job) await queue.remove(id);
    if (result && isUsable(result, task)) task.resolve(result.reply);
    else if (task.control.signal.aborted) task.resolve(undefined);
    else if (job && !result) {
      throw new WeftError(`A worker gave up ${job.name}. ${job.failedReason}`, { code: 'worker-failed' });
    } else {
      // Answers are read in order, so a task that has lost its turn goes first.
      const options = { ...JOB_OPTIONS, jobId: id, lifo: task.wasAdded };
      const data = { ...task.request, client, outdated: [...outdated.keys()] };
      await queue.add(`${nameOf(data.task, id)} of ${model.name}`, data, options);
      task.wasAdded = true;
    }
  }

  async function halt(id: string, task: Wanted, isWaiting: boolean): Promise<void> {
    task.haltedAt ??= performance.now();
    await redis.hset(clientKey(client), id, 'halt');
    const isOverdue = performance.now() - task.haltedAt > GRACE_MILLISECONDS;
    if (!isWaiting && !isOverdue && task.control.signal.reason !== DISCARDED) return attend(id, task);
    await queue.remove(id);
    task.resolve(undefined);
  }

  async function watchWorkers(): Promise<void> {
    const earlier = heartbeats;
    heartbeats = await redis.hgetall(workersKey(queue.name));
    const isServed = Object.keys(heartbeats).some((id) => heartbeats[id] !== earlier[id] && !outdated.has(id));
    missed.worker = isServed || wanted.size === 0 ? 0 : missed.worker + POLL_MS;
    if (missed.worker < patience.worker) return;
    const [cause] = outdated.values();
    const remedy = cause
      ? `On those that are there, ${cause}. Give every worker the same files and settings.`
      : `Start one with: npx weft worker ${builtIn ? '' : `${shellWord(path)} `}--redis ${addressOf(url)}`;
    throw new WeftError(`No worker has served model ${model.name} for ${patience.worker / 1000} s. ${remedy}`, {
      code: cause ? 'other-inputs' : 'no-worker',
    });
  }

  async function poll(): Promise<void> {
    if (!(await redis.hexists(clientKey(client), 'subject'))) await redis.hset(clientKey(client), { subject });
    await redis.pexpire(clientKey(client), LAPSE_MS);
    const waiting = new Set(await queue.getRanges(['waiting'], 0, -1));
    if (wanted.size === 0) memory.clear();
    await Promise.all(
      [...wanted].map(([id, task]) =>
        task.control.signal.aborted ? halt(id, task, waiting.has(id)) : waiting.has(id) || attend(id, task),
      ),
    );
    await watchWorkers();
    missed.redis = 0;
  }

  function onFailure(error: unknown, milliseconds: number): void {
    missed.redis += milliseconds;
    for (const task of wanted.values()) {
      if (isWeftError(error)) task.reject(error);
      else if (task.control.signal.aborted) task.resolve(undefined);
      else if (missed.redis >= patience.redis) {
        const message = `Redis at ${addressOf(url)} failed for ${patience.redis / 1000} s: ${messageOf(error)}`;
        task.reject(new WeftError(message, { cause: error, code: 'redis-unreachable' }));
      }
    }
  }

  const polling = (async () => {
    for (let began = performance.now(); !isClosed; began = performance.now()) {
      await sleep(POLL_MS)
        .then(poll)
        .catch((error) => onFailure(error, performance.now() - began));
    }
  })();

  return {
    memoryBytes: () => [...memory.values()].reduce((sum, bytes) => sum + bytes, 0),
    run(request, control) {
      const id = `${client}-${++count}`;
      return new Promise<Reply | undefined>((resolve, reject) => {
        wanted.set(id, { request, control, resolve, reject });
      }).finally(() => wanted.delete(id));
    },
    async close() {
      isClosed = true;
      await polling;
      await Promise.allSettled([redis.del(clientKey(client)), queue.close()]);
      redis.disconnect();
    },
  };
}
