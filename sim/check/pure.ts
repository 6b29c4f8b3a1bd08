// A model's answers are remembered, so a pass counts only if none of them rests on a variable outside the state.

import { Closures } from '../explore/search/closures.ts';
import { refuseHiddenState } from '../explore/search/hidden-state.ts';
import { Limits } from '../explore/search/space/limits.ts';
import type { Judge } from '../kernel/judge.ts';
import type { AnyModel } from '../model/model.ts';
import type { Scenario } from '../model/scenario.ts';
import { type Replay, replay } from '../trace/replay.ts';

/** Runs a job on the judge's system, and refuses an impure model in place of a result that passes. */
export async function ifPure<TResult>(
  judge: Judge,
  job: () => TResult | Promise<TResult>,
  passes: (result: TResult) => boolean,
  limits = new Limits({}),
): Promise<TResult> {
  const closures = judge.system.hasForms ? Closures.of([judge.system.spec, judge.properties]) : undefined;
  try {
    const result = await job();
    if (passes(result)) refuseHiddenState(judge, closures, limits);
    return result;
  } finally {
    closures?.close();
  }
}

/** A replay whose `ok` is shown to the user. */
export function replayVetted(model: AnyModel, scenario: Scenario): Promise<Replay> {
  return replay(model, scenario, (judge, probe) => ifPure(judge, probe, ({ ok }) => ok));
}
