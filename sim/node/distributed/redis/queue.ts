import type { Queue } from 'bullmq';
import type { Redis } from 'ioredis';
import type { Configuration } from '../../../model/configure.ts';
import { isWeftError, messageOf, WeftError } from '../../../model/errors.ts';
import { builtInModels } from '../../models.ts';
import { shellWord } from '../../shell-word.ts';
import { contentHash } from '../hash.ts';
import { addressOf, CONNECT_TIMEOUT_MS, connect, loadPeers, QUEUE_OPTIONS } from './connection.ts';
import { isServed } from './presence.ts';
import type { ModelName } from './protocol.ts';

export const WORKER_PATIENCE_MS = 10_000;

/** A client's end of a queue. */
export interface Link<TData, TResult> {
  readonly connection: Redis;
  readonly queue: Queue<TData, TResult>;
  readonly model: ModelName;
  /** Throws once no worker has been seen for too long. */
  watchWorkers(): Promise<void>;
  /** An error, worded for the user. */
  failure(error: unknown): WeftError;
  close(): Promise<void>;
}

export async function openQueue<TData, TResult>(
  path: string,
  configuration: Configuration,
  url: string,
  queueOf: (model: string, builtIn: boolean) => string,
  patience: number,
): Promise<Link<TData, TResult>> {
  const address = addressOf(url);
  const builtInName = [...builtInModels()].find(([, file]) => file === path)?.[0];
  const model = {
    model: builtInName ?? configuration.model.name,
    builtIn: Boolean(builtInName),
    hash: contentHash(path),
  };
  const connection = await connect(url, { retryStrategy: () => null, commandTimeout: CONNECT_TIMEOUT_MS });
  const { bullmq } = await loadPeers();
  const queue = new bullmq.Queue<TData, TResult>(queueOf(model.model, model.builtIn), { connection, ...QUEUE_OPTIONS });
  // Failures reach whoever calls it.
  queue.on('error', () => {});
  let workerSeenAt = performance.now();
  return {
    connection,
    queue,
    model,
    async watchWorkers() {
      if (performance.now() - workerSeenAt < patience / 10) return;
      if (await isServed(connection, queue.name)) workerSeenAt = performance.now();
      if (performance.now() - workerSeenAt < patience) return;
      const command = `weft worker ${model.builtIn ? '' : `${shellWord(path)} `}--redis ${address}`;
      throw new WeftError(
        `No worker has served model ${model.model} for ${patience / 1000} s. Start one with: ${command}`,
      );
    },
    failure: (error) =>
      isWeftError(error) ? error : new WeftError(`Redis at ${address} failed: ${messageOf(error)}`, { cause: error }),
    async close() {
      await queue.close().catch(() => {});
      connection.disconnect();
    },
  };
}
