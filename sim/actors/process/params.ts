// The parameters that every program model has, beside its own.
import { z } from 'zod';
import { budget } from '../../devices/budget.ts';
import { DEVICE_PARAMS } from '../../devices/registry.ts';
import type { Model, Params } from '../../model/model.ts';
import { DEFAULT_REPEATS } from './state.ts';

const MAX_REPEATS = 100;

const common = z.object({
  kills: budget('How many times a process may be killed between two steps. The default is 1 if a process restarts'),
  ...DEVICE_PARAMS,
  ioErrors: budget('How many calls on the disk or the store may fail with EIO or ENOSPC'),
  shortWrites: budget('How many calls of write may take only some of their bytes, and return that count'),
  repeats: z
    .int()
    .min(0)
    .max(MAX_REPEATS)
    .default(DEFAULT_REPEATS)
    .describe('How often a repeating timer may overtake other work, and how many turns it has before rest'),
  latencyMs: z
    .int()
    .min(1)
    .nullable()
    .default(null)
    .describe('Calls and messages take less than this, so a timer that long waits for them. null is no limit'),
});

export type Faults = z.output<typeof common>;

/** A model's own parameters, with those that it does not define itself. */
export function paramsOf(own: unknown, restarts: (params: Params) => boolean): Model['params'] {
  const given = (own ?? z.object({})) as z.ZodObject;
  if (!('safeExtend' in given)) throw new Error('"params" must be a z.object({ ... }).');
  const shape = {
    ...common.shape,
    kills: common.shape.kills
      .unwrap()
      .optional()
      .describe(common.shape.kills.description ?? ''),
  };
  const all = given.safeExtend(Object.fromEntries(Object.entries(shape).filter(([name]) => !(name in given.shape))));
  return all.overwrite((params) => ({ ...params, kills: params.kills ?? (restarts({ ...params, kills: 0 }) ? 1 : 0) }));
}
