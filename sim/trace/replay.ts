import { systemOf } from '../actors/xstate/assemble.ts';
import { vacuityOfRun } from '../kernel/coverage/coverage.ts';
import { messagesOf } from '../kernel/coverage/record.ts';
import { Judge } from '../kernel/judge.ts';
import type { Trace } from '../kernel/trace.ts';
import { type Configuration, configure } from '../model/configure.ts';
import { isWeftError, resolveName, WeftError } from '../model/errors.ts';
import type { AnyModel } from '../model/model.ts';
import { count } from '../model/printable.ts';
import { isLiveness, needsNaming, type Property } from '../model/properties.ts';
import { SCENARIO_FORMAT, type Scenario, type Step } from '../model/scenario.ts';
import { probeFixed } from './fixed.ts';
import { mismatch } from './part.ts';
import { DEFAULT_RUN_LIMIT } from './play.ts';
import { recordTrace, viewOf } from './record.ts';

const CUT_OFF = `The run has no "steps", and was cut off after ${count(DEFAULT_RUN_LIMIT, 'step')}. List the steps, or bound the model.`;

export interface Replay {
  /** Whether all came out as the scenario expects. */
  ok: boolean;
  violated: string[];
  final: unknown;
  /** What did not come out as expected. */
  problem?: string;
  /** Why a run that violates nothing has checked nothing either. The `problem` ends with it. */
  vacuity?: string;
  /** For a fixed scenario: what was judged, how many of how many steps were followed, and the states searched. */
  fixed?: { properties: string[]; followed: number; steps: number; states: number };
  /** Absent if the parameters were refused, as expected. */
  trace?: Trace;
}

/**
 * A scenario is judged on the default `always` properties, on those that it names, and on the one that it expects to
 * break. A loop that names none is there for liveness.
 */
function configureScenario(model: AnyModel, scenario: Scenario): Configuration {
  const configuration = configure(model, { params: scenario.params });
  const named = [
    expectedOf(configuration, scenario) ?? [],
    (scenario.judge ?? []).map((name) => breakable(configuration, name)),
  ].flat();
  const loops = scenario.loop !== undefined && named.length === 0;
  const judged = configuration.properties.filter(
    (property) =>
      named.includes(property.name) || (isLiveness(property) ? loops : property.kind === 'always' && !property.optIn),
  );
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

function expectedOf(configuration: Configuration, scenario: Scenario): string | undefined {
  const name = scenario.expect?.violates ?? undefined;
  return name === undefined ? undefined : breakable(configuration, name);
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

/** Only the properties that it names are judged: the others may be broken by design. */
function configureFixed(model: AnyModel, { params, judge = [], expect }: Scenario): Configuration {
  const all = configure(model, { params });
  const names = [...(expect?.fixed ?? []), ...judge].map((name) => breakable(all, name));
  return { ...all, judged: all.properties.filter(({ name }) => names.includes(name)) };
}

function replayFixed(configuration: Configuration, judge: Judge, { steps = [], loop, expect = {} }: Scenario): Replay {
  const { system } = judge;
  const { followed, states, doubt, ...run } = probeFixed(judge, steps, loop);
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
  return { ok: problem === undefined, violated, final: viewOf(trace), problem, trace, fixed };
}

function replaySteps(configuration: Configuration, judge: Judge, scenario: Scenario): Replay {
  const trace = recordTrace(configuration, scenario.steps, { loop: scenario.loop, judge });
  const violated = trace.violations.map(({ property }) => property);
  const final = viewOf(trace);
  const pinned = scenario.expect?.final;
  const problem =
    trace.failure ??
    (trace.cutOff && violated.length === 0 ? CUT_OFF : undefined) ??
    surprise(expectedOf(configuration, scenario), violated) ??
    (pinned === undefined ? undefined : mismatch(final, pinned, 'final'));
  return { ok: problem === undefined, violated, final, problem, trace };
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

/** Runs a replay that passes by finding no violation, and may refuse the model. */
type Vet = (judge: Judge, probe: () => Replay) => Replay | Promise<Replay>;

export async function replay(model: AnyModel, scenario: Scenario, vet: Vet = (_, probe) => probe()): Promise<Replay> {
  if (scenario.expect?.refused !== undefined) return replayRefusal(model, scenario, scenario.expect.refused);
  if (scenario.loop !== undefined && !scenario.steps) throw new WeftError('A scenario with a "loop" needs "steps".');
  await model.prepare?.();
  if (scenario.expect?.fixed) {
    const fixed = configureFixed(model, scenario);
    const judge = new Judge(systemOf(fixed), fixed.judged);
    return unlessVacuous(await vet(judge, () => replayFixed(fixed, judge, scenario)), judge, fixed);
  }
  const configuration = configureScenario(model, scenario);
  const judge = new Judge(systemOf(configuration), configuration.judged);
  const run = (): Replay => replaySteps(configuration, judge, scenario);
  return unlessVacuous(scenario.expect?.violates ? run() : await vet(judge, run), judge, configuration);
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
