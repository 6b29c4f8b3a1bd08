import { type Remote, wrap } from 'comlink';
import { codeOf } from '../host.ts';
import type { Engine } from './engine.ts';
import EngineWorker from './main.ts?worker&inline';
import type { ModelInfo } from './models.ts';

/** A worker of its own. Ending it frees all that the engine holds, and stops even a model that never returns. */
export class Session {
  readonly #worker = new EngineWorker();
  readonly engine: Remote<Engine> = wrap<Engine>(this.#worker);

  async load(key: string): Promise<ModelInfo> {
    return this.engine.load(key, await codeOf(key));
  }

  /** Calls still under way never settle. */
  end(): void {
    this.#worker.terminate();
  }
}

/** Runs `task` for one request at a time. Of the requests made meanwhile, only the last is kept. */
export function latestOnly<TRequest>(task: (request: TRequest) => Promise<void>): (request: TRequest) => Promise<void> {
  const waiting: TRequest[] = [];
  let running: Promise<void> | undefined;
  const drain = async (): Promise<void> => {
    try {
      while (waiting.length > 0) await task(waiting.pop() as TRequest);
    } finally {
      running = undefined;
    }
  };
  return (request) => {
    waiting[0] = request;
    running ??= drain();
    return running;
  };
}
