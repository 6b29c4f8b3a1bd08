import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Queue } from 'bullmq';
import type { Crew, Order } from '../../../check/parts/crew.ts';
import { OBSOLETE, type PartAnswer } from '../../../check/parts/task.ts';
import type { Configuration } from '../../../model/configure.ts';
import { WeftError } from '../../../model/errors.ts';
import { fingerprintOf } from '../fingerprint.ts';
import { announce, forget } from './presence.ts';
import { type PartData, type PartProgress, partsQueueOf } from './protocol.ts';
import { openQueue, WORKER_PATIENCE_MS } from './queue.ts';

const POLL_MS = 100;
/** For a worker to notice that its part is no longer wanted, and to say how far it came. */
const GRACE_MS = 2200;
const KEPT = { age: 600 };

interface Wish {
  readonly data: PartData;
  readonly order: Order;
  resolve(answer: PartAnswer | undefined): void;
  reject(error: unknown): void;
  abortedAt?: number;
}

/** Hands parts to `weft worker` processes, through Redis. Each is read once, so it does not matter how often it is searched. */
export async function redisCrew(
  path: string,
  configuration: Configuration,
  url: string,
  patience = WORKER_PATIENCE_MS,
): Promise<Crew> {
  const fingerprint = fingerprintOf(path, configuration);
  const link = await openQueue<PartData, PartAnswer | null>(path, configuration, url, partsQueueOf, patience);
  const { connection, model, watchWorkers, failure } = link;
  const queue: Queue<PartData, PartAnswer | null> = link.queue;
  const wishes = new Map<string, Wish>();
  /** For each signal, the name under which workers see that its parts are still wanted. */
  const calls = new Map<AbortSignal, { name: string; announced: Promise<() => void> }>();
  let memoryBytes = 0;
  let polling: Promise<void> | undefined;

  function callOf(signal: AbortSignal): { name: string; announced: Promise<() => void> } {
    const name = `${queue.name}:${randomUUID()}`;
    const call = calls.get(signal) ?? { name, announced: announce(connection, [name]) };
    if (!calls.has(signal)) signal.addEventListener('abort', () => void endCall(signal));
    calls.set(signal, call);
    return call;
  }

  async function endCall(signal: AbortSignal): Promise<void> {
    const call = calls.get(signal);
    calls.delete(signal);
    await call?.announced.then((fallSilent) => forget(connection, call.name, fallSilent)).catch(() => {});
  }

  /** Undefined while the job goes on. */
  async function inspect(
    id: string,
    wish: Wish,
    workers: Map<string, number>,
  ): Promise<{ answer?: PartAnswer } | undefined> {
    const { data, order } = wish;
    const job = await queue.getJob(id);
    if (job?.returnvalue) return { answer: job.returnvalue };
    if (order.signal.aborted && (!job || job.finishedOn)) return {};
    if (job?.failedReason && job.finishedOn) throw new WeftError(`A worker gave up ${job.name}. ${job.failedReason}`);
    // Without an answer, its worker took this client for gone.
    if (job?.finishedOn) await queue.remove(id);
    if (!job || job.finishedOn) await enqueue(id, data);
    const report = job?.progress as PartProgress | 0 | undefined;
    if (report) {
      order.onProgress?.(report.progress);
      workers.set(report.worker, Math.max(workers.get(report.worker) ?? 0, report.progress.memoryBytes));
    }
    return undefined;
  }

  async function enqueue(jobId: string, data: PartData): Promise<void> {
    const options = { jobId, attempts: 3, removeOnComplete: KEPT, removeOnFail: KEPT };
    await queue.add(`part ${jobId.split('-').at(-1)} of ${data.model}`, data, options);
  }

  async function poll(): Promise<void> {
    const waiting = new Set(await queue.getRanges(['waiting'], 0, -1));
    const workers = new Map<string, number>();
    for (const [id, wish] of wishes) {
      const { signal } = wish.order;
      if (signal.aborted) wish.abortedAt ??= performance.now();
      const isOverdue = performance.now() - (wish.abortedAt ?? Number.POSITIVE_INFINITY) > GRACE_MS;
      const isDropped = signal.aborted && (waiting.has(id) || signal.reason === OBSOLETE || isOverdue);
      const end = isDropped ? {} : waiting.has(id) ? undefined : await inspect(id, wish, workers);
      if (!end) continue;
      wishes.delete(id);
      wish.resolve(end.answer);
      await queue.remove(id);
    }
    memoryBytes = [...workers.values()].reduce((sum, bytes) => sum + bytes, 0);
    await watchWorkers();
  }

  async function pollAll(): Promise<void> {
    try {
      while (wishes.size > 0) await sleep(POLL_MS).then(poll);
    } catch (error) {
      const failed = [...wishes];
      wishes.clear();
      await Promise.allSettled(failed.map(([id]) => queue.remove(id)));
      for (const [, { reject }] of failed) reject(failure(error));
    }
  }

  const client = randomUUID();
  let count = 0;
  return {
    isRemote: true,
    memoryBytes: () => memoryBytes,
    async search(task, order) {
      if (order.signal.aborted) return undefined;
      const id = `${client}-${++count}`;
      const { name: call, announced } = callOf(order.signal);
      const data = { ...model, call, fingerprint, params: configuration.params, task };
      await announced
        .then(() => enqueue(id, data))
        .catch((error) => {
          throw failure(error);
        });
      return new Promise((resolve, reject) => {
        wishes.set(id, { data, order, resolve, reject });
        polling = (polling ?? Promise.resolve()).then(pollAll);
      });
    },
    async close() {
      await polling;
      await Promise.all([...calls.keys()].map(endCall));
      await link.close();
    },
  };
}
