import { blameModel, isWeftError } from './errors.ts';
import { InputError, isRecord, respell, validate } from './input.ts';
import { LIMITS } from './limits.ts';
import type { AnyModel, Params } from './model.ts';

function refuseOversize(params: Params): void {
  let values = 0;
  const walk = (name: string, value: unknown, depth: number): void => {
    if (depth > LIMITS.nesting) throw new InputError([name], `Nested deeper than the limit of ${LIMITS.nesting}.`);
    if (++values > LIMITS.parameterValues) {
      throw new InputError([name], `The parameters hold more values than the limit of ${LIMITS.parameterValues}.`);
    }
    if (typeof value === 'object' && value !== null) {
      for (const inner of Object.values(value)) walk(name, inner, depth + 1);
    }
  };
  for (const [name, value] of Object.entries(params)) walk(name, value, 1);
}

function blamingSchema(model: AnyModel, parse: () => Params): Params {
  try {
    return parse();
  } catch (error) {
    throw isWeftError(error) ? error : blameModel(`The parameters of model ${model.name}`, error);
  }
}

/** One layer of parameters, with every name spelled as the model spells it. */
export function respellParams(model: AnyModel, layer: Params): Params {
  if (!isRecord(layer)) throw new InputError([], 'Parameters must be an object of names and values.');
  refuseOversize(layer);
  return blamingSchema(model, () => respell(model.params, layer, 'parameter'));
}

/** Lays each layer of parameters over the one before, and validates the result. */
export function parseParams(model: AnyModel, ...layers: Params[]): Params {
  const entries = layers.flatMap((layer) => Object.entries(respellParams(model, layer)));
  return blamingSchema(model, () => validate(model.params, Object.fromEntries(entries)));
}
