import { setMaxListeners } from 'node:events';
import { MessageChannel } from 'node:worker_threads';
import { Tinypool } from 'tinypool';
import type { Crew, Order } from '../../../check/parts/crew.ts';
import { OBSOLETE, type PartAnswer, type PartTask } from '../../../check/parts/task.ts';
import { messageOf, WeftError } from '../../../model/errors.ts';
import { entryArguments, entryFile } from '../../entry.ts';
import type { Request, Subject } from './thread.ts';

/** For a part that is halted to say how far it came, and why it did not end. */
const GRACE_MILLISECONDS = 2200;
/** Most of what a step allocates is garbage at once. A larger nursery is swept less often. */
const NURSERY_MB = 96;

/** Searches parts on threads, which start when there is work for them. */
export function threadCrew(subject: Subject, count: number): Required<Pick<Crew, 'close'>> & Crew {
  let pool: Tinypool | undefined;

  async function onThread(task: PartTask, { signal, onProgress }: Order): Promise<PartAnswer | undefined> {
    if (signal.aborted) return undefined;
    pool ??= new Tinypool({
      filename: entryFile('distributed/parts/thread').href,
      minThreads: 1,
      maxThreads: count,
      idleTimeout: 60_000,
      execArgv: entryArguments(),
      resourceLimits: {
        maxYoungGenerationSizeMb: NURSERY_MB,
        maxOldGenerationSizeMb: subject.maxMemoryMB && subject.maxMemoryMB * 1.25,
      },
    });
    const { port1: port, port2 } = new MessageChannel();
    const end = new AbortController();
    let hasBegun = false;
    let timer: NodeJS.Timeout | undefined;
    const onAbort = (): void => {
      // A signal's default reason cannot be cloned.
      port.postMessage(signal.reason === OBSOLETE ? OBSOLETE : 'halt');
      timer = setTimeout(() => end.abort(), hasBegun && signal.reason !== OBSOLETE ? GRACE_MILLISECONDS : 0);
    };
    port.on('message', (progress) => {
      hasBegun = true;
      onProgress?.(progress);
    });
    // Every part that waits listens too.
    setMaxListeners(0, signal);
    signal.addEventListener('abort', onAbort);
    try {
      const request: Request = { ...subject, task, port: port2 };
      return await pool.run(request, { transferList: [port2], signal: end.signal });
    } catch (error) {
      if (signal.aborted) return undefined;
      throw new WeftError(`A worker thread failed: ${messageOf(error)}`, { cause: error });
    } finally {
      clearTimeout(timer);
      signal.removeEventListener('abort', onAbort);
      port.close();
    }
  }

  return {
    isRemote: true,
    search: (task, order) => order.here?.() ?? onThread(task, order),
    close: async () => pool?.destroy(),
  };
}
