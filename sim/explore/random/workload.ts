import type { Configuration } from '../../model/configure.ts';
import { blameModel, ModelError, resolveName } from '../../model/errors.ts';
import { LIMITS } from '../../model/limits.ts';
import type { ActionName, ScriptedRun, Workload } from '../../model/workload.ts';
import type { Run } from './run.ts';

const DEFAULT_STEPS = 200;
/** Leaves room for the drain. */
const MAX_WORKLOAD_STEPS = LIMITS.steps / 2;

/** A model's workload, with its defaults filled in and its answers checked. */
export interface CheckedWorkload {
  readonly steps: number;
  weight(action: ActionName): number;
  readonly spreadFaults: boolean;
  /** Whether a step whose options stand for very many, such as a program's seed, is drawn from all of those. */
  readonly samples: boolean;
  script?(run: Run): void;
  readonly demands: readonly string[];
}

export function workloadOf({ model, parsed: params, properties }: Configuration): CheckedWorkload {
  try {
    const workload = model.workload?.(params) ?? {};
    const { steps = DEFAULT_STEPS, demands = [] } = workload;
    if (!Number.isInteger(steps) || steps < 0 || steps > MAX_WORKLOAD_STEPS) {
      throw new RangeError(`steps must be a whole number from 0 to ${MAX_WORKLOAD_STEPS}, and is ${steps}.`);
    }
    const names = properties.map(({ name }) => name);
    return {
      steps,
      spreadFaults: workload.spreadFaults ?? false,
      samples: true,
      weight: (action) => weigh(workload, action),
      script: workload.script && ((run) => runScript(workload, run)),
      demands: demands.map((name) => resolveName('property', name, names)),
    };
  } catch (error) {
    throw blameModel(`The workload of model ${model.name}`, error);
  }
}

/** Judges the workload's demands too, unless the selection was narrowed to chosen properties. */
export function withDemands(configuration: Configuration): Configuration {
  const { properties, judged } = configuration;
  if (properties.some((property) => !property.optIn && !judged.includes(property))) return configuration;
  const { demands } = workloadOf(configuration);
  return {
    ...configuration,
    judged: properties.filter((property) => judged.includes(property) || demands.includes(property.name)),
  };
}

function weigh(workload: Workload, action: ActionName): number {
  if (!workload.weight) return 1;
  try {
    const weight = workload.weight(action);
    if (Number.isFinite(weight) && weight >= 0) return weight;
    throw new RangeError(`it must be a finite number, 0 or more, and is ${weight}.`);
  } catch (error) {
    throw blameModel(`The workload's weight for ${action.actor}'s ${action.kind}`, error);
  }
}

const RUN_IS_OVER = new ModelError('A property is violated, which ends the script.');

function runScript(workload: Workload, run: Run): void {
  const unlessOver = (take: () => boolean): boolean => {
    const taken = !run.over && take();
    if (run.over) throw RUN_IS_OVER;
    return taken;
  };
  const scripted: ScriptedRun = {
    random: run.random,
    get state() {
      return run.system.inspect(run.state);
    },
    take: (step) =>
      unlessOver(() => {
        const move = run.system.find(run.state, step);
        return move !== undefined && run.take(move, 'nothing');
      }),
    takeAny: (kinds, steps) =>
      unlessOver(() =>
        run.takeWeighted(
          (action) => (kinds(action) ? 1 : 0),
          (move) => (!steps || steps(move.step, move.event)) && run.take(move),
        ),
      ),
  };
  try {
    workload.script?.(scripted);
  } catch (error) {
    if (error !== RUN_IS_OVER) throw blameModel("The workload's script", error);
  }
}
