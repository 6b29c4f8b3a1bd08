import { setMaxListeners } from 'node:events';
import { MessageChannel } from 'node:worker_threads';
import { Tinypool } from 'tinypool';
import type { TaskControl } from '../../check/executor.ts';
import { DISCARDED } from '../../check/parts/task.ts';
import { messageOf, WeftError } from '../../model/errors.ts';
import { entryArguments, entryFile } from '../entry.ts';
import type { Reply, Request, Subject } from './serve.ts';

/** For a part that is halted to say how far it came, why it did not end, and how to split it. */
export const GRACE_MILLISECONDS = 2200;
/** Most of what a step allocates is garbage at once. A larger nursery is swept less often. */
const NURSERY_MB = 96;

/** Threads that perform tasks on one model. They start when there is work for them. */
export class Pool {
  private readonly subject: Subject;
  private readonly count: number;
  private threads: Tinypool | undefined;

  constructor(subject: Subject, count: number) {
    this.subject = subject;
    this.count = count;
  }

  /** After an abort, a thread that does not answer in time is ended, and there is no reply. */
  async run(request: Request, { signal, onProgress }: TaskControl): Promise<Reply | undefined> {
    if (signal.aborted) return undefined;
    const { maxMemoryMB } = this.subject;
    this.threads ??= new Tinypool({
      filename: entryFile('executor/thread').href,
      minThreads: 1,
      maxThreads: this.count,
      idleTimeout: 60_000,
      execArgv: entryArguments(),
      env: { ...process.env } as Record<string, string>,
      resourceLimits: {
        maxYoungGenerationSizeMb: NURSERY_MB,
        maxOldGenerationSizeMb: maxMemoryMB && maxMemoryMB * 1.25,
      },
    });
    const { port1: port, port2 } = new MessageChannel();
    const end = new AbortController();
    let hasBegun = false;
    let timer: NodeJS.Timeout | undefined;
    const onAbort = (): void => {
      port.postMessage('abort');
      timer = setTimeout(() => end.abort(), hasBegun && signal.reason !== DISCARDED ? GRACE_MILLISECONDS : 0);
    };
    port.on('message', (progress) => {
      hasBegun = true;
      onProgress?.(progress);
    });
    // Every task that waits listens too.
    setMaxListeners(0, signal);
    signal.addEventListener('abort', onAbort);
    try {
      return await this.threads.run([this.subject, request, port2], { transferList: [port2], signal: end.signal });
    } catch (error) {
      if (signal.aborted) return undefined;
      throw new WeftError(`A worker thread failed: ${messageOf(error)}`, { cause: error, code: 'worker-failed' });
    } finally {
      clearTimeout(timer);
      signal.removeEventListener('abort', onAbort);
      port.close();
    }
  }

  async close(): Promise<void> {
    await this.threads?.destroy();
  }
}
