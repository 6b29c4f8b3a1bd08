// What a pool's thread does: it loads one model, once, and performs tasks on it.
import type { MessagePort } from 'node:worker_threads';
import { type Answer, type Executor, type Task, thisThread } from '../../check/executor.ts';
import { configure } from '../../model/configure.ts';
import { type ErrorData, errorData, isWeftError, messageOf } from '../../model/errors.ts';
import type { Params } from '../../model/model.ts';
import { Fingerprint, type Inputs } from '../fingerprint/fingerprint.ts';
import { digestOf } from '../fingerprint/inputs.ts';
import { loadModel } from '../models.ts';
import { collectGarbage } from './garbage.ts';

/** What a pool's threads work on, all their lives. */
export interface Subject {
  readonly path: string;
  readonly params: Params;
  readonly maxMemoryMB?: number;
  /** What loading the model must read. A thread that finds anything else refuses its tasks. */
  readonly expected?: Inputs;
}

export interface Request {
  readonly task: Task;
  /** The digests of the fingerprints that the caller has accepted, and need not be sent again. */
  readonly accepted: readonly string[];
}

/** A task's answer or error, and the fingerprint of the thread at its end. */
export interface Performed {
  readonly answer?: Answer;
  readonly error?: ErrorData;
  readonly digest: string;
  readonly inputs?: Inputs;
}

export type Reply = Performed | { readonly refusal: string };

let loading: Promise<{ executor: Executor; fingerprint: Fingerprint } | { refusal: string }> | undefined;

async function load({ path, params, maxMemoryMB, expected = {} }: Subject): NonNullable<typeof loading> {
  const { model } = await loadModel(path);
  const configuration = configure(model, { params });
  await model.prepare?.();
  const fingerprint = new Fingerprint(path);
  const { inputs } = fingerprint;
  const other = Object.keys(expected).find((name) => inputs[name] !== expected[name]);
  if (other) return { refusal: `${fingerprint.describe(other)} differs` };
  return { executor: thisThread(configuration, maxMemoryMB, collectGarbage), fingerprint };
}

/** Progress goes out by the port, and an abort comes in. */
export async function serve([subject, { task, accepted }, port]: [Subject, Request, MessagePort]): Promise<Reply> {
  const abort = new AbortController();
  port.on('message', () => abort.abort());
  loading ??= load(subject).catch((error) => ({ refusal: messageOf(error) }));
  const loaded = await loading;
  if ('refusal' in loaded) return loaded;
  const outcome = await loaded.executor
    .run(task, { signal: abort.signal, onProgress: port.postMessage.bind(port) })
    .then(
      (answer) => ({ answer }),
      (error) => (isWeftError(error) ? { error: errorData(error) } : Promise.reject(error)),
    );
  const { inputs } = loaded.fingerprint;
  const digest = digestOf(JSON.stringify(inputs));
  return { ...outcome, digest, ...(!accepted.includes(digest) && { inputs }) };
}
