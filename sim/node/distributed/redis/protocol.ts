import { createHash } from 'node:crypto';
import { z } from 'zod';
import { MAX_PARTS } from '../../../check/parts/divider.ts';
import { MAX_RUNS } from '../../../explore/random/options.ts';
import { STRATEGIES } from '../../../explore/random/strategies.ts';
import { REDUCTIONS } from '../../../explore/search/reductions.ts';
import type { Progress } from '../../../model/report.ts';

/** Short, so that little is lost with a worker. Fixed, so that the same work always has the same id. */
export const RUNS_PER_JOB = 50;

const runNumber = z.int().min(1).max(MAX_RUNS);

/** A job names a model and never gives a path or code: a worker runs only what it has been given. */
const modelName = z.object({ model: z.string(), builtIn: z.boolean(), hash: z.string() });

export type ModelName = z.infer<typeof modelName>;

export const jobData = modelName.extend({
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

const count = z.int().min(0);

export const partData = modelName.extend({
  /** The part is wanted for as long as this name is announced. */
  call: z.string(),
  fingerprint: z.object({ code: z.string(), data: z.string() }),
  params: z.record(z.string(), z.unknown()),
  task: z.object({
    judged: z.array(z.string()).readonly(),
    reduction: z.enum(REDUCTIONS),
    part: z.array(z.object({ budget: z.string(), spent: count, salt: count, buckets: z.int32() })).readonly(),
    divide: z
      .object({
        into: z.union([count.max(MAX_PARTS), z.literal('auto')]),
        work: z.number(),
        sizes: z.object({ first: z.number(), small: z.number(), aim: z.number(), most: z.number() }),
      })
      .optional(),
    horizon: count.optional(),
    maxStates: count.optional(),
    maxDepth: count.optional(),
  }),
});

export type PartData = z.infer<typeof partData>;

/** `worker` tells processes apart, as the memory is that of a whole process. */
export type PartProgress = { worker: string; progress: Progress & { phase: 'search' } };

export const partsQueueOf = (model: string, builtIn: boolean): string => `${queueOf(model, builtIn)}-parts`;

const BUILT_IN_QUEUE = 'weft-built-in';

/** A user's model has a queue of its own, so that its jobs reach only the workers that have it. */
export function queueOf(model: string, builtIn: boolean): string {
  return builtIn ? BUILT_IN_QUEUE : `weft-model-${Buffer.from(model).toString('hex')}`;
}
