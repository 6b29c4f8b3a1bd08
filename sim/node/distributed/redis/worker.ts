import { messageOf, WeftError } from '../../../model/errors.ts';
import { entryArguments, entryFile } from '../../entry.ts';
import type { LoadedModel } from '../../models.ts';
import { childEnvironment } from '../../watchdog.ts';
import { addressOf, connect, loadPeers, QUEUE_OPTIONS } from './connection.ts';
import { announce } from './presence.ts';
import { partsQueueOf, queueOf } from './protocol.ts';
import { searcherFor } from './searcher.ts';

export interface WorkerOptions {
  /** Served beside the built-in models. */
  model?: LoadedModel;
  concurrency: number;
  log(line: string): void;
}

// A job made twice does no harm, so a silent worker's jobs are handed on quickly.
const RECOVERY = { lockDuration: 4000, stalledInterval: 1000, maxStalledCount: 5 };

/** Serves jobs until the returned function is called, which lets the jobs in hand finish. */
export async function startWorker(
  url: string,
  { model, concurrency, log }: WorkerOptions,
): Promise<() => Promise<void>> {
  const connection = await connect(url, { maxRetriesPerRequest: null });
  const { bullmq } = await loadPeers();
  const own = model?.builtIn === false ? model : undefined;
  const workerForkOptions = {
    execArgv: entryArguments(),
    env: { ...childEnvironment(), WEFT_WORKER_MODEL: own?.path ?? '' },
  };
  const searcher = searcherFor(connection, own?.path);
  const queues = (own ? [true, false] : [true]).flatMap((builtIn) => [
    { name: queueOf(own?.model.name ?? '', builtIn), processor: entryFile('distributed/redis/sandbox') },
    { name: partsQueueOf(own?.model.name ?? '', builtIn), processor: searcher.serve },
  ]);
  const fallSilent = await announce(
    connection,
    queues.map(({ name }) => name),
  ).catch((error) => {
    connection.disconnect();
    throw new WeftError(`Redis at ${addressOf(url)} failed: ${messageOf(error)}`, { cause: error });
  });
  connection.on('reconnecting', () => log('Lost Redis; connecting again.'));
  const workers = queues.map(({ name, processor }) =>
    new bullmq.Worker(name, processor, {
      connection,
      concurrency,
      workerForkOptions,
      ...RECOVERY,
      ...QUEUE_OPTIONS,
    })
      .on('active', (job) => log(`Started ${job.name}.`))
      .on('failed', (job, error) => log(`Gave up ${job?.name ?? 'a job'}. ${error.message}`))
      .on('error', (error) => connection.status === 'ready' && log(error.message)),
  );
  await Promise.all(workers.map((worker) => worker.waitUntilReady()));
  return async () => {
    fallSilent();
    await Promise.all(workers.map((worker) => worker.close(connection.status !== 'ready')));
    await searcher.close();
    connection.disconnect();
  };
}
