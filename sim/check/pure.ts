// A model's answers are remembered, so a pass counts only if none of them rests on a variable outside the state.

import { audited } from '../audit/audit.ts';
import type { AnyModel } from '../model/model.ts';
import type { Scenario } from '../model/scenario.ts';
import { type Replay, replay } from '../trace/replay.ts';

/** A replay whose `ok` is shown to the user. */
export function replayVetted(model: AnyModel, scenario: Scenario): Promise<Replay> {
  return replay(model, scenario, (judge, probe) => audited(judge, probe, ({ ok }) => ok));
}
