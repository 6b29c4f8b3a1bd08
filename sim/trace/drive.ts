import type { Configuration } from '../model/configure.ts';
import { WeftError } from '../model/errors.ts';
import type { Message, StepRecord } from '../model/model.ts';
import type { Scenario, Step } from '../model/scenario.ts';
import type { SystemState } from '../model/state.ts';
import { advance, firstWalk, lastRecordOf, stepsOf } from './follower.ts';
import { judgeOf } from './judge-cache.ts';
import { inModelsCase } from './match.ts';
import { validateStep } from './parse.ts';
import { exactly } from './play.ts';
import { viewIn } from './record.ts';
import { refusalOf } from './refusal.ts';
import { invariantsOf, toScenario } from './replay.ts';

/** One run of a model, which goes on a step at a time, as its caller says. */
export interface DrivenRun {
  /** The steps that can be taken now. */
  enabled(): Step[];
  /** Takes a step, given whole or in part, and tells all that it did. Throws, and stays put, unless just one fits. */
  take(step: Step): StepRecord;
  readonly state: SystemState;
  /** The model's view of the state, as JSON data. */
  readonly view: unknown;
  /** What the last step sent. Before the first, what the actors sent on starting. */
  readonly sent: readonly Message[];
  /** The `always` properties that the run has violated so far, in order of appearance. */
  readonly violated: string[];
  /** The run so far, to replay, shrink or view. */
  scenario(): Scenario;
}

export function drive(configuration: Configuration, only: readonly string[] | undefined): DrivenRun {
  const judge = judgeOf(configuration, invariantsOf(configuration, only));
  const { system } = judge;
  let walk = firstWalk(judge);
  let sent: readonly Message[] = system
    .inspect(walk.state)
    .inFlight()
    .map(({ from, to, message }) => ({ from, to, message }));
  return {
    // Copies, as a step shares its data with the model's options.
    enabled: () => structuredClone(system.enabled(walk.state).map(({ step }) => step)),
    take(given) {
      const step = inModelsCase(system, validateStep(given));
      const [next] = advance(exactly(judge), [walk], step);
      if (!next) throw new WeftError(refusalOf(system, walk.state, step, walk.length + 1));
      const record = lastRecordOf(system, next);
      [walk, sent] = [next, record.sent];
      return record;
    },
    get state() {
      return system.inspect(walk.state);
    },
    get view() {
      return viewIn(configuration, system.inspect(walk.state));
    },
    get sent() {
      return sent;
    },
    get violated() {
      return walk.violations.map(({ property }) => property.name);
    },
    scenario: () => toScenario(configuration, stepsOf(walk), walk.violations[0]?.property.name ?? null),
  };
}
