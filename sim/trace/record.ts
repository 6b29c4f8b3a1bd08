import { systemOf } from '../actors/xstate/assemble.ts';
import { toJson } from '../kernel/codec.ts';
import { Judge } from '../kernel/judge.ts';
import type { System } from '../kernel/system.ts';
import type { Frame, Trace } from '../kernel/trace.ts';
import type { Configuration } from '../model/configure.ts';
import { blameModel, reachedBy } from '../model/errors.ts';
import type { Step } from '../model/scenario.ts';
import type { SystemState } from '../model/state.ts';
import { Causality } from './causality.ts';
import { lastRecordOf, stagesOf, stepsOf } from './follower.ts';
import { play } from './play.ts';
import { refusalOf } from './refusal.ts';
import { sentenceOf } from './words/sentences.ts';

/** Plays the steps, with a frame for each. */
export function recordTrace(
  configuration: Configuration,
  steps: readonly Step[] | undefined,
  options: { loop?: number; system?: System; judge?: Judge } = {},
): Trace {
  const judge = options.judge ?? new Judge(options.system ?? systemOf(configuration), configuration.judged);
  const { system } = judge;
  const initial = system.inspect(system.initial);
  const causality = new Causality(system.network, initial);
  const frames: Frame[] = [{ state: initial, vector: system.initial, sentence: 'Start', actors: [], causes: [] }];
  const { walk, refused, flaw, loop, truncated, ...played } = play(judge, steps, options.loop);
  for (const stage of stagesOf(walk).slice(1)) {
    const record = lastRecordOf(system, stage);
    try {
      const sentence = sentenceOf(record, configuration, system.network);
      frames.push({
        state: record.after,
        vector: stage.state,
        sentence,
        record,
        ...causality.add(record, stage.length),
      });
    } catch (error) {
      throw reachedBy(error, () => stepsOf(stage));
    }
  }
  const violations = played.violations.map((finding) => {
    const { name, description } = finding.property;
    return { property: name, description, explanation: judge.explain(finding), at: finding.walk.length };
  });
  const failure = refused ? refusalOf(system, walk.state, refused, frames.length) : flaw;
  return { configuration, system, frames, journeys: causality.journeys, violations, loop, failure, truncated };
}

/** The model's view of a frame, by default the last. */
export function viewOf({ configuration, frames }: Trace, frame: number = frames.length - 1): unknown {
  return viewIn(configuration, frames[frame].state);
}

export function viewIn({ model, parsed: params }: Configuration, state: SystemState): unknown {
  try {
    if (model.view) return toJson(model.view(state, params));
  } catch (error) {
    throw blameModel(`The view() of model ${model.name}`, error);
  }
  const actors = state.ids.map((id) => state.actor(id));
  const members = actors.flatMap((actor) => [actor, ...actor.children]);
  return toJson(Object.fromEntries(members.map(({ id, value, context }) => [id, { state: value, context }])));
}
