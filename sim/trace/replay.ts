// Replays a scenario, and compares what happens with what the scenario expects.
import { audited } from '../audit/audit.ts';
import { vacuityOfRun } from '../kernel/coverage/coverage.ts';
import { messagesOf } from '../kernel/coverage/record.ts';
import type { Judge } from '../kernel/judge.ts';
import type { Trace } from '../kernel/trace.ts';
import { type Configuration, configure } from '../model/configure.ts';
import { isWeftError, resolveName, WeftError } from '../model/errors.ts';
import type { AnyModel } from '../model/model.ts';
import { count } from '../model/printable.ts';
import { isLiveness, needsNaming, type Property } from '../model/properties.ts';
import { SCENARIO_FORMAT, type Scenario, type Step } from '../model/scenario.ts';
import { searchNear } from './fixed.ts';
import { judgeOf } from './judge-cache.ts';
import { mismatch } from './part.ts';
import { DEFAULT_RUN_LIMIT } from './play.ts';
import { recordTrace, viewOf } from './record.ts';

const TRUNCATED = `The run has no "steps", and was cut off after ${count(DEFAULT_RUN_LIMIT, 'step')}. List the steps, or bound the model.`;

export interface Replay {
  /** Whether all came out as the scenario expects. */
  ok: boolean;
  violated: string[];
  final: unknown;
  /** What did not come out as expected. */
  problem?: string;
  /** Why a run that violates nothing has checked nothing either. The `problem` ends with it. */
  vacuity?: string;
  /** The problem is one that a changed model would cause: a step is refused, or the expected violation is gone. */
  outdated?: boolean;
  /** For a fixed scenario: what was judged, how many of how many steps were followed, and the states searched. */
  fixed?: { properties: string[]; followed: number; steps: number; states: number };
  /** Absent if the parameters were refused, as expected. */
  trace?: Trace;
}

/**
 * A scenario is judged on the default `always` properties, on those that it names, and on the one that it expects to
 * break. A loop that names none is there for liveness. A fixed one is judged only on those that it names, as the others
 * may be broken by design.
 */
function configureScenario(model: AnyModel, scenario: Scenario): Configuration {
  const configuration = configure(model, { params: scenario.params });
  const { judge = [], expect: { violates, fixed } = {} } = scenario;
  const named = [violates ?? [], fixed ?? [], judge].flat().map((name) => breakable(configuration, name));
  const loops = scenario.loop !== undefined && named.length === 0;
  const isDefault = (property: Property): boolean =>
    !fixed && (isLiveness(property) ? loops : property.kind === 'always' && !property.optIn);
  const judged = configuration.properties.filter((property) => named.includes(property.name) || isDefault(property));
  return { ...configuration, judged };
}

/** What a run that may go on can break. Any other property that `only` names is refused, as it would pass unjudged. */
export function invariantsOf({ judged }: Configuration, only: readonly string[] = []): Property[] {
  const other = judged.find(({ kind }) => kind !== 'always');
  if (other && only.length > 0) {
    throw new WeftError(`"${other.name}" is no "always" property, and a run that may go on cannot break it.`);
  }
  return judged.filter(({ kind }) => kind === 'always');
}

function breakable({ properties }: Configuration, name: string): string {
  return resolveName(
    'property',
    name,
    properties.filter(({ kind }) => kind !== 'sometimes').map((property) => property.name),
  );
}

function surprise(expected: string | undefined, violated: readonly string[]): string | undefined {
  if (expected === undefined) {
    return violated.length > 0 ? `Expected no violation, but found ${violated.join(', ')}.` : undefined;
  }
  if (violated.includes(expected)) return undefined;
  return `Expected a violation of ${expected}, but found ${violated.join(', ') || 'none'}.`;
}

function replayRefusal(model: AnyModel, scenario: Scenario, words: string): Replay {
  const outcome = (problem?: string): Replay => ({ ok: !problem, violated: [], final: null, problem });
  try {
    configure(model, { params: scenario.params });
  } catch (error) {
    if (!isWeftError(error)) throw error;
    return outcome(
      error.message.includes(words) ? undefined : `Expected a refusal with "${words}", not: ${error.message}`,
    );
  }
  return outcome(`Expected a refusal with "${words}", but the parameters were accepted.`);
}

type Outcome = Omit<Replay, 'ok'>;

function replayFixed(configuration: Configuration, judge: Judge, { steps = [], loop, expect = {} }: Scenario): Outcome {
  const { system } = judge;
  const { followed, states, doubt, ...run } = searchNear(judge, steps, loop);
  const trace = recordTrace(configuration, run.steps, { loop: run.loop, system });
  const violated = trace.violations.map(({ property }) => property);
  const needed = expect.follows ?? Math.ceil(steps.length / 2);
  const tooLittle =
    `Too little of the schedule is left to mean anything: the model takes ${followed} of its ` +
    `${count(steps.length, 'step')}, and ${needed} ${needed === 1 ? 'is' : 'are'} needed.`;
  const firstRefusal = (): string | undefined =>
    recordTrace({ ...configuration, judged: [] }, steps, { system }).failure;
  const problem =
    (violated.length > 0 ? `Expected it to be fixed, but found a violation of ${violated.join(', ')}.` : undefined) ??
    trace.failure ??
    (followed < needed ? `${tooLittle} ${firstRefusal() ?? ''}`.trim() : undefined) ??
    (doubt && `It cannot be told whether it is fixed. ${doubt}`);
  const properties = configuration.judged.map(({ name }) => name);
  const fixed = { properties, followed, steps: steps.length, states };
  return { violated, final: viewOf(trace), problem, outdated: followed < needed, trace, fixed };
}

function replaySteps(configuration: Configuration, judge: Judge, scenario: Scenario): Outcome {
  const trace = recordTrace(configuration, scenario.steps, { loop: scenario.loop, judge });
  const violated = trace.violations.map(({ property }) => property);
  const final = viewOf(trace);
  const pinned = scenario.expect?.final;
  const expected = scenario.expect?.violates ? breakable(configuration, scenario.expect.violates) : undefined;
  const isStopped = trace.frames.length <= (scenario.steps?.length ?? 0);
  const outdated = isStopped || (expected !== undefined && !violated.includes(expected));
  const problem =
    trace.failure ??
    (trace.truncated && violated.length === 0 ? TRUNCATED : undefined) ??
    surprise(expected, violated) ??
    (pinned === undefined ? undefined : mismatch(final, pinned, 'final'));
  return { violated, final, problem, outdated, trace };
}

/** A run that violates nothing passes only if its properties could have been violated. */
function unlessVacuous(result: Replay, judge: Judge, configuration: Configuration): Replay {
  if (result.violated.length > 0 || result.trace?.failure) return result;
  const vacuity = messagesOf(vacuityOfRun(judge, configuration));
  return vacuity ? { ...result, ok: false, vacuity, problem: `${result.problem ?? ''} ${vacuity}`.trim() } : result;
}

/** Whether all that is wrong with a replay is that it has checked nothing. */
export const isInconclusive = ({ problem, vacuity }: Pick<Replay, 'problem' | 'vacuity'>): boolean =>
  vacuity !== undefined && problem === vacuity;

export async function replay(model: AnyModel, scenario: Scenario): Promise<Replay> {
  const { refused, fixed, violates } = scenario.expect ?? {};
  if (refused !== undefined) return replayRefusal(model, scenario, refused);
  if (scenario.loop !== undefined && !scenario.steps) throw new WeftError('A scenario with a "loop" needs "steps".');
  await model.prepare?.();
  const configuration = configureScenario(model, scenario);
  const judge = judgeOf(configuration);
  const run = (): Replay => {
    const outcome = (fixed ? replayFixed : replaySteps)(configuration, judge, scenario);
    return { ...outcome, ok: outcome.problem === undefined };
  };
  // A model's answers are remembered, so finding no violation counts only if none rests on a variable outside the state.
  return unlessVacuous(violates ? run() : await audited(judge, run, ({ ok }) => ok), judge, configuration);
}

export function toScenario(
  { model, params, properties }: Configuration,
  steps: readonly Step[],
  violates: string | null,
  loop?: number,
): Scenario {
  // So that it is still judged once the design is fixed, and `violates` is set to null.
  const judge = properties.some((one) => needsNaming(one) && one.name === violates) ? [violates] : undefined;
  const scenario = { format: SCENARIO_FORMAT, model: model.name, params, steps, loop, judge, expect: { violates } };
  // Through JSON, so that what is replayed is exactly what would be saved.
  return JSON.parse(JSON.stringify(scenario));
}
