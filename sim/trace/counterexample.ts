import type { Violation } from '../kernel/trace.ts';
import { type Configuration, configure } from '../model/configure.ts';
import { ModelError } from '../model/errors.ts';
import type { AnyModel } from '../model/model.ts';
import type { Scenario, Step } from '../model/scenario.ts';
import { recordTrace } from './record.ts';
import { toScenario } from './replay.ts';

/** Steps that violate a property. */
export interface Failure {
  readonly property: string;
  readonly steps: readonly Step[];
  readonly loop?: number;
}

export function counterexampleOf(configuration: Configuration, { steps, property, loop }: Failure): Scenario {
  return toScenario(configuration, steps, property, loop);
}

/** Replays a counterexample on a new system, from its plain data alone, as whoever is given it will. */
export function confirm(model: AnyModel, { params, steps, loop, expect }: Scenario): Violation {
  const property = expect?.violates ?? '';
  const { violations, failure } = recordTrace(configure(model, { params, only: [property] }), steps, { loop });
  const violation = violations.find((candidate) => candidate.property === property);
  if (violation && !failure) return violation;
  const error = new ModelError(
    `A run violated ${property}, but its replay did not. ${failure ?? 'Machines and properties must be pure.'}`,
  );
  error.steps = steps;
  throw error;
}
