import { Worker } from 'node:worker_threads';
import { entryArguments, entryFile } from './entry.ts';

const PARENT_VARIABLE = 'WEFT_PARENT_PID';

/** Where a child that has run out of time writes the stack of its main thread. Its parent opens this as a pipe. */
export const LAST_WORDS_DESCRIPTOR = 4;

export interface WatchdogData {
  parent: number;
  descriptor: number;
}

/** For a child that starts a watchdog. It cannot ask who its parent is, as that may have ended already. */
export function childEnvironment(): NodeJS.ProcessEnv {
  return { ...process.env, [PARENT_VARIABLE]: String(process.pid) };
}

/**
 * Starts a thread that ends this process once its parent is gone, which a main thread that is stuck in a model's loop
 * would never notice. The returned function has it end the process in so many seconds too, in place of any earlier time.
 */
export function startWatchdog(): (seconds: number) => void {
  const workerData: WatchdogData = { parent: Number(process.env[PARENT_VARIABLE]), descriptor: LAST_WORDS_DESCRIPTOR };
  const thread = new Worker(entryFile('watchdog-thread'), { workerData, execArgv: entryArguments() });
  thread.unref();
  return (seconds) => thread.postMessage(seconds);
}
