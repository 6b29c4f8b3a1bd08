// What a client and the workers share in Redis, all under `bull:weft-*`:
// - a BullMQ queue for each model, whose jobs are tasks;
// - a hash for each queue, in which every worker keeps changing a field of its own, to show that it is there;
// - a hash for each client, which says what the job is and which tasks are to halt, and lapses when the client is gone.
// Job ids begin with the client's random id, so no client ever sees a result that was made for another.
import type { Progress } from '../../../model/report.ts';
import type { Reply, Request, Subject } from '../serve.ts';

export const HEARTBEAT_MS = 1000;
export const LAPSE_MS = 4 * HEARTBEAT_MS;

/** A user's model has a queue of its own, so that its jobs reach only the workers that have it. */
export const queueOf = (userModel?: string): string =>
  userModel === undefined ? 'weft-tasks' : `weft-tasks-${Buffer.from(userModel).toString('hex')}`;

// BullMQ finds its workers with CLIENT LIST, which an ACL may well forbid.
export const workersKey = (queue: string): string => `bull:${queue}:weft-workers`;
export const clientKey = (client: string): string => `bull:weft-clients:${client}`;

/** The field `subject` of a client's hash. It names a model and never gives a path: a worker runs only what it has. */
export type SharedSubject = Pick<Subject, 'params' | 'expected'> & { readonly builtIn?: string };

export interface JobData extends Request {
  readonly client: string;
  /** The workers whose code or data differs from the client's. They hand the job back untouched. */
  readonly outdated: readonly string[];
}

export interface JobResult {
  readonly worker: string;
  readonly reply?: Reply;
  /** The task was halted, be it by the client or because the client seemed to be gone. */
  readonly halted?: boolean;
}

/** The memory is that of the worker's whole process. */
export type JobProgress = { readonly worker: string; readonly progress: Progress & { phase: 'search' } };
