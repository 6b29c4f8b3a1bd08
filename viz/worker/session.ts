import { type Remote, wrap } from 'comlink';
import { WeftError } from '../../sim/viewer.ts';
import { buildOf, hostedModel } from '../host.ts';
import type { WorkerApi } from './api.ts';
import ModelWorker from './main.ts?worker&inline';
import type { ModelInfo } from './models.ts';

/** A worker of its own. Ending it frees all that the engine holds, and stops even a model that never returns. */
export class Session {
  readonly #worker = new ModelWorker();
  readonly api: Remote<WorkerApi> = wrap<WorkerApi>(this.#worker);
  #loaded: { key: string; version?: string } | undefined;

  /** Whether the model has changed since it was loaded here. */
  get isOutdated(): boolean {
    return this.#loaded !== undefined && this.#loaded.version !== hostedModel(this.#loaded.key)?.version;
  }

  async load(written: string): Promise<ModelInfo> {
    const { key, version, code, problem } = await buildOf(written);
    this.#loaded = { key, version };
    if (problem) throw new WeftError(problem);
    return this.api.load(key, code);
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
