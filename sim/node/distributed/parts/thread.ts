import type { MessagePort } from 'node:worker_threads';
import { Audit } from '../../../audit/audit.ts';
import { type PartAnswer, type PartTask, searchPart } from '../../../check/parts/task.ts';
import { sameJson } from '../../../kernel/json.ts';
import { type Configuration, configure } from '../../../model/configure.ts';
import { WeftError } from '../../../model/errors.ts';
import type { Params } from '../../../model/model.ts';
import { loadModel } from '../../models.ts';
import { type Fingerprint, fingerprintOf } from '../fingerprint.ts';
import { writtenSince } from '../hash.ts';
import { collectGarbage } from './garbage.ts';

const audit = new Audit();

/** What a pool's threads search, all their lives. */
export interface Subject {
  readonly path: string;
  readonly params: Params;
  readonly maxMemoryMB?: number;
  /** A thread must load what the search began with. On the same machine, the time at which it did tells. */
  readonly loadedAt?: number;
  readonly fingerprint?: Fingerprint;
}

export interface Request extends Subject {
  readonly task: PartTask;
  /** Progress goes out by it, and the reason of an abort comes in. */
  readonly port: MessagePort;
}

let configured: Promise<Configuration> | undefined;

async function load({ path, params, loadedAt, fingerprint }: Subject): Promise<Configuration> {
  const { model, builtIn } = await loadModel(path);
  await model.prepare?.();
  const configuration = configure(model, { params });
  const written = loadedAt === undefined || builtIn ? undefined : writtenSince(path, loadedAt);
  if (written) throw new WeftError(`${written} has changed since the search began. Start it again.`);
  if (fingerprint && !sameJson(fingerprint, fingerprintOf(path, configuration))) {
    throw new WeftError(
      `Its model ${model.name} imports other packages, or has read other data from files or the environment.`,
    );
  }
  return configuration;
}

export default async function serve(request: Request): Promise<PartAnswer> {
  const { task, port, maxMemoryMB } = request;
  const abort = new AbortController();
  port.on('message', (reason) => abort.abort(reason));
  try {
    configured ??= load(request);
    collectGarbage();
    const onProgress = port.postMessage.bind(port);
    return await searchPart(await configured, task, { signal: abort.signal, onProgress, maxMemoryMB }, audit);
  } finally {
    port.close();
  }
}
