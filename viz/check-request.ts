import { z } from 'zod';
import type { Scenario } from '../sim/viewer.ts';
import { parseJson, STRATEGIES, WeftError } from '../sim/viewer.ts';

/** Well within what a browser lets one tab have. */
const MAX_MEMORY_MB = 1500;
const PREFIX = '#run=';

const shrink = z.boolean().default(true).describe('Shorten a counterexample.');

export const METHODS = {
  check: z.object({
    maxStates: z.int().min(1).default(5_000_000).describe('Past this, the verdict is inconclusive.'),
    maxMemoryMB: z.int().min(1).max(MAX_MEMORY_MB).default(MAX_MEMORY_MB).describe('And past this, by an estimate.'),
    maxPreemptions: z
      .int()
      .min(0)
      .optional()
      .describe("Search only a program's runs with at most so many. Empty is all."),
    probe: z.boolean().default(true).describe('Try a few random runs first.'),
    shrink,
  }),
  simulate: z.object({
    runs: z.int().min(1).default(1000),
    seed: z.int().min(0).default(1),
    strategy: z.enum(STRATEGIES).default('swarm'),
    keepGoing: z.boolean().default(false).describe('Count every failing run.'),
    shrink,
  }),
};

const values = z.record(z.string(), z.unknown()).default({});

const requestSchema = z.object({
  model: z.string(),
  preset: z.string().optional(),
  /** Laid over the preset's. */
  params: values,
  /** Only those that the user has set, as parameters and edits make properties come and go. */
  ticks: z.record(z.string(), z.boolean()).default({}),
  method: z.enum(['check', 'simulate']).default('check'),
  /** Of both methods. */
  options: values,
});

/** All that is asked of a model. It is never changed, but replaced: a verdict answers one request, of one version. */
export type CheckRequest = Readonly<z.output<typeof requestSchema>>;

/** Those that its method has. The other method's are out of sight, so they must not stand in the way. */
export function optionsOf({ method, options }: CheckRequest): Record<string, unknown> {
  return Object.fromEntries(Object.entries(options).filter(([name]) => Object.hasOwn(METHODS[method].shape, name)));
}

export interface PropertyInfo {
  readonly name: string;
  readonly kind: string;
  readonly description?: string;
  readonly optIn: boolean;
  readonly judged: boolean;
}

/** What a scenario asks. One that has been replayed names each opt-in property that was judged. */
export function requestOf({ model, params, judge = [] }: Scenario): CheckRequest {
  return requestSchema.parse({ model, params, ticks: Object.fromEntries(judge.map((name) => [name, true])) });
}

export const toRunFragment = (request: CheckRequest): string => PREFIX + encodeURIComponent(JSON.stringify(request));

export function fromRunFragment(fragment: string): CheckRequest | undefined {
  if (!fragment.startsWith(PREFIX)) return undefined;
  try {
    return requestSchema.parse(parseJson(decodeURIComponent(fragment.slice(PREFIX.length)), 'link'));
  } catch {
    throw new WeftError('This link is damaged or cut short. Ask for it again.');
  }
}
