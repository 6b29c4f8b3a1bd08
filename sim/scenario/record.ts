import type { Move } from '../kernel/actions.ts';
import { toJson } from '../kernel/codec.ts';
import { Judge } from '../kernel/judge.ts';
import type { State } from '../kernel/slots.ts';
import type { System } from '../kernel/system.ts';
import type { Frame, Trace } from '../kernel/trace.ts';
import { systemOf } from '../machines/assemble.ts';
import type { Configuration } from '../model/configure.ts';
import { blameModel, unknownName } from '../model/errors.ts';
import type { Step } from '../model/scenario.ts';
import { sentenceOf, spellStep } from '../present/sentences.ts';
import { Causality } from './causality.ts';
import { kindsOf, play } from './play.ts';

const LISTED_STEPS = 12;

function notEnabled(system: System, state: State, step: Step, number: number): string {
  const start = `Step ${number}, ${spellStep(step)}, is not enabled.`;
  const kinds = kindsOf(system, step.actor);
  let typo = '';
  if (kinds.length === 0) typo = ` ${unknownName('actor', step.actor, system.ids)}`;
  else if (!kinds.includes(step.do)) typo = ` ${unknownName('action', step.do, kinds)}`;
  const likeness = ({ action }: Move): number => Number(action.actor === step.actor) + Number(action.kind === step.do);
  const enabled = system.enabled(state).sort((a, b) => likeness(b) - likeness(a));
  const listed = enabled.slice(0, LISTED_STEPS).map((move) => `\n  ${spellStep(move.step)}`);
  const more = enabled.length > LISTED_STEPS ? `\n  and ${enabled.length - LISTED_STEPS} more` : '';
  return `${start}${typo} Enabled:${listed.join('') || ' nothing'}${more}`;
}

/** Plays the steps, with a frame for each. */
export function recordTrace(
  configuration: Configuration,
  steps: readonly Step[] | undefined,
  options: { loop?: number; system?: System } = {},
): Trace {
  const system = options.system ?? systemOf(configuration);
  const judge = new Judge(system, configuration.judged);
  const initial = system.inspect(system.initial);
  const causality = new Causality(system.network, initial);
  const frames: Frame[] = [{ state: initial, vector: system.initial, sentence: 'Start', actors: [], causes: [] }];
  const { refused, flaw, loop, cutOff, ...played } = play(judge, steps, options.loop, (state, move) => {
    const taken = system.record(state, move);
    if (!taken) return undefined;
    const { record, state: vector } = taken;
    const sentence = sentenceOf(record, configuration, system.network);
    frames.push({ state: record.after, vector, sentence, record, ...causality.add(record, frames.length) });
    return taken;
  });
  const violations = played.violations.map((finding) => {
    const { name, description } = finding.property;
    return { property: name, description, explanation: judge.explain(finding), at: finding.at };
  });
  const failure = refused ? notEnabled(system, frames[frames.length - 1].vector, refused, frames.length) : flaw;
  return { configuration, system, frames, journeys: causality.journeys, violations, loop, failure, cutOff };
}

/** The model's view of a frame, by default the last. */
export function viewOf({ configuration, frames }: Trace, frame: number = frames.length - 1): unknown {
  const { model, parsed: params } = configuration;
  const { state } = frames[frame];
  try {
    if (model.view) return toJson(model.view(state, params));
  } catch (error) {
    throw blameModel(`The view() of model ${model.name}`, error);
  }
  const actors = state.ids.map((id) => state.actor(id));
  const members = actors.flatMap((actor) => [actor, ...actor.children]);
  return toJson(Object.fromEntries(members.map(({ id, value, context }) => [id, { state: value, context }])));
}
