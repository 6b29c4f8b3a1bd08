import type { MessagePort } from 'node:worker_threads';
import { type Answer, searchPart, type Task } from '../../../check/parts/task.ts';
import { type Configuration, configure } from '../../../model/configure.ts';
import type { Params } from '../../../model/model.ts';
import { loadModel } from '../../models.ts';
import { collectGarbage } from './garbage.ts';

/** What a pool's threads search, all their lives. */
export interface Subject {
  readonly path: string;
  readonly params: Params;
  readonly maxMemoryMB?: number;
}

export interface Request extends Subject {
  readonly task: Task;
  /** Progress goes out by it, and the reason of an abort comes in. */
  readonly port: MessagePort;
}

let configured: Promise<Configuration> | undefined;

async function load({ path, params }: Subject): Promise<Configuration> {
  const { model } = await loadModel(path);
  await model.prepare?.();
  return configure(model, { params });
}

export default async function serve(request: Request): Promise<Answer> {
  const { task, port, maxMemoryMB } = request;
  const abort = new AbortController();
  port.on('message', (reason) => abort.abort(reason));
  try {
    configured ??= load(request);
    collectGarbage();
    const onProgress = port.postMessage.bind(port);
    return await searchPart(await configured, task, { signal: abort.signal, onProgress, maxMemoryMB });
  } finally {
    port.close();
  }
}
