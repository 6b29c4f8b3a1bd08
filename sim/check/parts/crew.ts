import { Audit } from '../../audit/audit.ts';
import type { Configuration } from '../../model/configure.ts';
import type { Control } from '../../model/report.ts';
import { type PartAnswer, type PartTask, searchPart } from './task.ts';

export interface Order extends Control {
  readonly signal: AbortSignal;
  /** Given if the task may as well be done on this thread, which is idle and has it prepared. */
  readonly here?: () => Promise<PartAnswer>;
}

/** Does a search's tasks, wherever it likes. */
export interface Crew {
  /** Whether it works while this thread is busy. */
  readonly isRemote: boolean;
  /** Of its processes, apart from this one. */
  readonly memoryBytes?: () => number;
  /** After an abort it settles soon, if need be without an answer. */
  search(task: PartTask, order: Order): Promise<PartAnswer | undefined>;
  close?(): Promise<void>;
}

/** One task after another, on this thread. `tidy` runs before each. */
export function thisThread(configuration: Configuration, maxMemoryMB?: number, tidy?: () => void): Crew {
  const audit = new Audit();
  let latest: Promise<unknown> = Promise.resolve();
  return {
    isRemote: false,
    search(task, { here, signal, onProgress }) {
      const answer = latest.then(() => {
        if (here) return here();
        if (signal.aborted) return undefined;
        tidy?.();
        return searchPart(configuration, task, { signal, onProgress, maxMemoryMB }, audit);
      });
      latest = answer.catch(() => {});
      return answer;
    },
  };
}
