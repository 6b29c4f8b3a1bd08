// The executors that work outside this thread. Both hand tasks to a `Pool` of threads, each of which loads the model
// for itself: the one to a pool in this process, the other through Redis to the pools of `weft worker` processes.
// A reply carries the fingerprint of what its thread has read, which becomes part of the job's own.
import { availableParallelism } from 'node:os';
import type { Answer, Executor, Task, TaskControl } from '../../check/executor.ts';
import { wholeNumber } from '../../explore/random/options.ts';
import { errorFrom, WeftError } from '../../model/errors.ts';
import type { Fingerprint } from '../fingerprint/fingerprint.ts';
import type { Reply, Request } from './serve.ts';

const MAX_WORKERS = 256;

/** A way to a pool of threads. */
export interface Transport extends Pick<Executor, 'memoryBytes'> {
  run(request: Request, control: TaskControl): Promise<Reply | undefined>;
  close(): Promise<void>;
}

export function workerCount(workers = Math.min(availableParallelism(), MAX_WORKERS)): number {
  return wholeNumber('The number of workers', workers, 1, MAX_WORKERS);
}

export function executorOver(transport: Transport, fingerprint: Fingerprint, isLocal: boolean): Executor {
  const accepted: string[] = [];
  return {
    isParallel: true,
    memoryBytes: transport.memoryBytes,
    close: () => transport.close(),
    async run<TTask extends Task>(task: TTask, control: TaskControl<TTask>) {
      if (isLocal && control.here) return control.here();
      const reply = await transport.run({ task, accepted }, control);
      if (!reply) return undefined;
      if ('refusal' in reply)
        throw new WeftError(`A worker thread failed: ${reply.refusal}`, { code: 'worker-failed' });
      if (reply.inputs && !accepted.includes(reply.digest)) {
        fingerprint.merge(reply.inputs);
        accepted.push(reply.digest);
      }
      if (reply.error) throw errorFrom(reply.error);
      return reply.answer as Answer<TTask>;
    },
  };
}
