import { Arbitrary, type Random, Stream, Value } from 'fast-check';
import { configure, type Selection } from '../../model/configure.ts';
import type { AnyModel } from '../../model/model.ts';
import type { Scenario } from '../../model/scenario.ts';
import { toScenario } from '../../trace/replay.ts';
import { Candidates, type Cursor } from '../../trace/shrink/candidates.ts';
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
  const candidates = new Candidates(model);

  class Schedules extends Arbitrary<Scenario> {
    generate(random: Random): Value<Scenario> {
      const run = runner.run({ ...recipe, seed: random.nextInt(0, 0x7fffffff) }, 1);
      return new Value(toScenario(configuration, run.steps(), null), undefined);
    }

    canShrinkWithoutContext(value: unknown): value is Scenario {
      const scenario = value as Scenario | null | undefined;
      return scenario?.model === model.name && Array.isArray(scenario.steps);
    }

    /** Every candidate replays, step for step. */
    shrink(scenario: Scenario, cursor: unknown): Stream<Value<Scenario>> {
      return new Stream(candidates.of(scenario, cursor as Cursor | undefined)).flatMap((candidate) =>
        candidate ? Stream.of(new Value(candidate.scenario, candidate.cursor)) : Stream.nil(),
      );
    }
  }
  return new Schedules();
}
