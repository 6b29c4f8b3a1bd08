import type { Arbitrary } from 'fast-check';
import { configure, type Selection } from '../../model/configure.ts';
import type { AnyModel } from '../../model/model.ts';
import type { Scenario } from '../../model/scenario.ts';
import { toScenario } from '../../trace/replay.ts';
import { ScheduleArbitrary } from '../../trace/shrink/arbitrary.ts';
import { recipeOf, type SimulateOptions } from './options.ts';
import { Runner } from './runner.ts';

export type ScheduleOptions = Pick<Selection, 'preset' | 'params'> & Pick<SimulateOptions, 'strategy'>;

/** A fast-check arbitrary of a model's runs, each drained and given as a scenario. Judging them is up to the caller. */
export async function schedules(
  model: AnyModel,
  { preset, params, strategy }: ScheduleOptions = {},
): Promise<Arbitrary<Scenario>> {
  const recipe = recipeOf({ strategy });
  await model.prepare?.();
  const configuration = { ...configure(model, { preset, params }), judged: [] };
  const runner = new Runner(configuration);
  return new ScheduleArbitrary(model, (random) => {
    const run = runner.run({ ...recipe, seed: random.nextInt(0, 0x7fffffff) }, 1);
    return toScenario(configuration, run.steps(), null);
  });
}
