import { type Finding, Judge } from '../kernel/judge.ts';
import { type Move, type State, System } from '../kernel/system.ts';
import type { Frame, Trace, Violation } from '../kernel/trace.ts';
import type { Configuration } from '../model/configure.ts';
import { blameModel, matchName, reachedBy, unknownName } from '../model/errors.ts';
import type { Step } from '../model/scenario.ts';
import { sentenceOf, spellStep } from '../present/sentences.ts';
import { Causality } from './causality.ts';
import { lassoFlaw } from './lasso.ts';

const DEFAULT_RUN_LIMIT = 10_000;
const LISTED_STEPS = 12;

function kindsOf(system: System, id: string): string[] {
  return system.sources.filter(({ actor }) => actor === id).map(({ kind }) => kind);
}

function inModelsCase(system: System, step: Step): Step {
  const actor = matchName(step.actor, system.ids) ?? step.actor;
  return { ...step, actor, do: matchName(step.do, kindsOf(system, actor)) ?? step.do };
}

function notEnabled(system: System, state: State, step: Step, number: number): string {
  const start = `Step ${number}, ${spellStep(step)}, is not enabled.`;
  const kinds = kindsOf(system, step.actor);
  let typo = '';
  if (kinds.length === 0) typo = ` ${unknownName('actor', step.actor, system.ids)}`;
  else if (!kinds.includes(step.do)) typo = ` ${unknownName('action', step.do, kinds)}`;
  const likeness = (move: Move): number => Number(move.actor === step.actor) + Number(move.kind === step.do);
  const enabled = system.enabled(state).sort((a, b) => likeness(b) - likeness(a));
  const listed = enabled.slice(0, LISTED_STEPS).map((move) => `\n  ${spellStep(move.step)}`);
  const more = enabled.length > LISTED_STEPS ? `\n  and ${enabled.length - LISTED_STEPS} more` : '';
  return `${start}${typo} Enabled:${listed.join('') || ' nothing'}${more}`;
}

/**
 * Takes the steps and judges the configuration's properties on the way. Without steps, it keeps taking
 * the first move that changes the state and is neither a fault nor a tick.
 */
export function recordTrace(
  configuration: Configuration,
  steps: readonly Step[] | undefined,
  options: { loop?: number; system?: System } = {},
): Trace {
  const system = options.system ?? new System(configuration);
  const judge = new Judge(system, configuration.judged);
  const initial = system.inspect(system.initial);
  const causality = new Causality(system.network, initial);
  const frames: Frame[] = [{ state: initial, vector: system.initial, sentence: 'Start', actors: [], causes: [] }];
  const moves: Move[] = [];
  const violations: Violation[] = [];
  let failure: string | undefined;

  const note = (findings: readonly Finding[]): void => {
    for (const finding of findings) {
      const { name, kind, description } = finding.property;
      if (kind === 'sometimes' || violations.some(({ property }) => property === name)) continue;
      violations.push({ property: name, description, explanation: finding.explanation, at: frames.length - 1 });
    }
  };

  try {
    let state = system.initial;
    note(judge.observe(state, system.initialSignals));
    while (!steps || moves.length < steps.length) {
      const step = steps && inModelsCase(system, steps[moves.length]);
      const move = step
        ? system.find(state, step)
        : system.firstChange(state, ({ role }) => role === 'progress' || role === 'optional');
      if (!step && (!move || moves.length === DEFAULT_RUN_LIMIT)) break;
      if (move) moves.push(move);
      const taken = move && system.record(state, move);
      if (!taken) {
        failure = notEnabled(system, state, step as Step, frames.length);
        break;
      }
      const { record } = taken;
      state = taken.state;
      const sentence = sentenceOf(record, configuration, system.network);
      frames.push({ state: record.after, vector: state, sentence, record, ...causality.add(record, frames.length) });
      note(judge.observe(state, record.signals));
    }

    const states = frames.map(({ vector }) => vector);
    // A run that has come to rest may stay there for ever, whether or not the scenario says so.
    const rests = options.loop === undefined && !failure && judge.promised.length > 0 && system.atRest(state);
    const end = rests ? moves.length : options.loop;
    if (end !== undefined) failure ??= lassoFlaw(system, states, moves, end);
    const unmet = end === undefined || failure ? [] : judge.unmet(states, end);
    note(unmet);
    const loop = failure || (rests && unmet.length === 0) ? undefined : end;
    return { configuration, system, frames, journeys: causality.journeys, violations, loop, failure };
  } catch (error) {
    throw reachedBy(error, () => moves.map(({ step }) => step));
  }
}

/** The model's view of a frame, by default the last. */
export function viewOf({ configuration, frames }: Trace, frame: number = frames.length - 1): unknown {
  const { model, params } = configuration;
  const { state } = frames[frame];
  try {
    if (model.view) return model.view(state, params);
  } catch (error) {
    throw blameModel(`The view() of model ${model.name}`, error);
  }
  const actors = state.ids.map((id) => state.actor(id));
  return Object.fromEntries(actors.map(({ id, value, context }) => [id, { state: value, context }]));
}
