import type { AnyModel, Control, Scenario, Verdict } from '../../sim/viewer.ts';
import {
  check,
  configure,
  isWeftError,
  type ModelError,
  messageOf,
  printReport,
  replay,
  showingSteps,
  simulate,
  validate,
} from '../../sim/viewer.ts';
import { type CheckRequest, METHODS } from '../check-request.ts';
import { setupOf } from './models.ts';

/** What came of a request. */
export interface CheckResponse {
  /** Absent if the job failed. */
  readonly verdict?: Verdict;
  /** What the command line prints, with its colours. */
  readonly text: string;
  /** The counterexample, or the steps that make the model throw. */
  readonly scenario?: Scenario;
  readonly cancelled?: boolean;
  readonly seconds?: number;
}

export async function answer(model: AnyModel, request: CheckRequest, control: Control): Promise<CheckResponse> {
  const { only, scenario: start } = setupOf(model, request);
  if (only?.length === 0) return { text: 'No property is ticked, so there is nothing to judge.' };
  const configuration = configure(model, { preset: request.preset, params: request.params, only });
  const { method, options } = request;
  try {
    const report = await showingSteps(model, configuration.params, () =>
      method === 'check'
        ? check(configuration, { ...validate(METHODS.check, options), ...control })
        : simulate(configuration, { ...validate(METHODS.simulate, options), ...control }),
    );
    const { verdict, counterexample, seconds } = report;
    const trace = counterexample && (await replay(model, counterexample)).trace;
    // Shrinking may have lowered a parameter on which a ticked property depends.
    const judge = start.judge?.filter((name) => trace?.configuration.properties.some((it) => it.name === name));
    const scenario = counterexample && { ...counterexample, model: request.model, judge };
    const text = printReport(report, model, trace, { color: true });
    return { verdict, text, scenario, seconds, cancelled: control.signal?.aborted };
  } catch (error) {
    const steps = isWeftError(error) ? (error as ModelError).steps : undefined;
    return { text: messageOf(error), scenario: steps?.length ? { ...start, steps } : undefined };
  }
}
