import { Worker } from 'node:worker_threads';
import { entryArguments, entryFile } from './entry.ts';

const PARENT_VARIABLE = 'WEFT_PARENT_PID';

/** Where a child that has run out of time writes its last words, as JSON. Its parent opens this as a pipe. */
export const LAST_WORDS_DESCRIPTOR = 4;

export interface WatchdogData {
  parent: number;
  descriptor: number;
}

export interface LastWords {
  /** Of the main thread. Empty if that was inside a native call. */
  stack: string;
  saved?: unknown;
}

export type Order = { seconds: number } | { saved: unknown };

export interface Watchdog {
  /** Has the process ended in so many seconds, in place of any earlier time. */
  allow(seconds: number): void;
  /** Keeps this for the last words. A message to the parent might not get out once the main thread is stuck. */
  save(saved: unknown): void;
}

/** For a child that starts a watchdog. It cannot ask who its parent is, as that may have ended already. */
export function childEnvironment(): NodeJS.ProcessEnv {
  return { ...process.env, [PARENT_VARIABLE]: String(process.pid) };
}

/** Starts a thread that ends this process once its parent is gone, which a model's endless loop would never notice. */
export function startWatchdog(): Watchdog {
  const workerData: WatchdogData = { parent: Number(process.env[PARENT_VARIABLE]), descriptor: LAST_WORDS_DESCRIPTOR };
  const thread = new Worker(entryFile('watchdog-thread'), { workerData, execArgv: entryArguments() });
  thread.unref();
  const order = (message: Order): void => thread.postMessage(message);
  return { allow: (seconds) => order({ seconds }), save: (saved) => order({ saved }) };
}
