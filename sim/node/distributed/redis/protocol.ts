import { createHash } from 'node:crypto';
import { z } from 'zod';
import { MAX_RUNS } from '../../../random/options.ts';
import { STRATEGIES } from '../../../random/strategies.ts';

/** Short, so that little is lost with a worker. Fixed, so that the same work always has the same id. */
export const RUNS_PER_JOB = 50;

const runNumber = z.int().min(1).max(MAX_RUNS);

/** A job's data. It names a model and never gives a path or code: a worker runs only what it has been given. */
export const jobData = z.object({
  model: z.string(),
  builtIn: z.boolean(),
  hash: z.string(),
  task: z.object({
    params: z.record(z.string(), z.unknown()),
    judged: z.array(z.string()).readonly(),
    recipe: z.object({ seed: z.int().min(0), strategy: z.enum(STRATEGIES), keepGoing: z.boolean() }),
    range: z
      .object({ first: runNumber, last: runNumber })
      .refine(({ first, last }) => last - first < RUNS_PER_JOB, `A job has at most ${RUNS_PER_JOB} runs.`),
  }),
});

export type JobData = z.infer<typeof jobData>;

export function jobId({ hash, task: { range, ...settings } }: JobData): string {
  const digest = createHash('sha256').update(JSON.stringify(settings)).digest('hex');
  return `${hash.slice(0, 20)}-${digest.slice(0, 20)}-${range.first}-${range.last}`;
}

export const BUILT_IN_QUEUE = 'weft-built-in';

/** A user's model has a queue of its own, so that its jobs reach only the workers that have it. */
export function queueOf(model: string, builtIn: boolean): string {
  return builtIn ? BUILT_IN_QUEUE : `weft-model-${Buffer.from(model).toString('hex')}`;
}
