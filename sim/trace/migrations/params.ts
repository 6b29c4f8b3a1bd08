// Reading and changing a scenario's parameters before they are validated, when names may be in any letter case.
import { matchName } from '../../model/errors.ts';
import { isRecord, shapeOf } from '../../model/input.ts';
import type { AnyModel, Params } from '../../model/model.ts';
import type { Scenario } from '../../model/scenario.ts';

/**
 * Which of Weft's own models defined this parameter of `model`, by the `definedBy` in its zod metadata. Undefined for a
 * user's own parameter of the same name, which no migration may touch.
 */
export function definerOf(model: AnyModel, name: string): unknown {
  const shape = shapeOf(model.params).properties?.[name];
  return isRecord(shape) ? shape.definedBy : undefined;
}

const keyOf = ({ params = {} }: Scenario, name: string): string | undefined => matchName(name, Object.keys(params));

export function paramOf(scenario: Scenario, name: string): unknown {
  return scenario.params?.[keyOf(scenario, name) ?? name];
}

export function paramIs(scenario: Scenario, name: string, word: string): boolean {
  const value = paramOf(scenario, name);
  return typeof value === 'string' && matchName(value, [word]) !== undefined;
}

export function withoutParam(scenario: Scenario, name: string): Scenario {
  const { [keyOf(scenario, name) ?? name]: _, ...params } = scenario.params ?? {};
  return { ...scenario, params };
}

/** Adds those of `defaults` that the scenario does not give. */
export function withDefaults(scenario: Scenario, defaults: Params): Scenario {
  const missing = Object.entries(defaults).filter(([name]) => paramOf(scenario, name) === undefined);
  return { ...scenario, params: { ...scenario.params, ...Object.fromEntries(missing) } };
}
