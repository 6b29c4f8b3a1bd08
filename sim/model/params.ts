import { z } from 'zod';
import { blameModel, isWeftError } from './errors.ts';
import { FORMAT_PARAM } from './format-1.ts';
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
  const { [FORMAT_PARAM]: format, ...own } = layer;
  if (format !== undefined && format !== 1) throw new InputError([FORMAT_PARAM], 'Its only value is 1.');
  const respelled = blamingSchema(model, () => respell(model.params, own, 'parameter'));
  return format === undefined ? respelled : { ...respelled, [FORMAT_PARAM]: format };
}

/** As a file spells them. Empty if some parameter has no default. */
export const defaultsOf = (model: AnyModel): Params =>
  model.params.safeParse({}).success ? settleParams(model).params : {};

/**
 * Lays each layer of parameters over the one before, and validates the result. `params` is what a file must say to get
 * `parsed` again. They differ where the schema transforms a value.
 */
export function settleParams(model: AnyModel, ...layers: Params[]): { params: Params; parsed: Params } {
  const entries = layers.flatMap((layer) => Object.entries(respellParams(model, layer)));
  const { [FORMAT_PARAM]: format, ...given } = Object.fromEntries(entries);
  const { params, parsed } = settleOwn(model, given);
  return { params: format === undefined ? params : { ...params, [FORMAT_PARAM]: format }, parsed };
}

function settleOwn(model: AnyModel, given: Params): { params: Params; parsed: Params } {
  const parsed = blamingSchema(model, () => validate(model.params, given));
  if (!transforms(model.params) || readsBack(model, parsed)) return { params: parsed, parsed };
  const defaults = Object.entries(fieldsOf(model.params)).flatMap(([name, field]) => {
    const value = writtenDefault(field);
    return value === undefined ? [] : [[name, value]];
  });
  return { params: { ...Object.fromEntries(defaults), ...given }, parsed };
}

/** Whether the values, once saved as JSON, parse to themselves. */
function readsBack(model: AnyModel, parsed: Params): boolean {
  const isPlain = (value: unknown): boolean =>
    typeof value === 'object' && value !== null
      ? (Array.isArray(value) || value.constructor?.name === 'Object') && Object.values(value).every(isPlain)
      : !['function', 'bigint', 'symbol'].includes(typeof value);
  try {
    const text = JSON.stringify(parsed);
    return isPlain(parsed) && JSON.stringify(model.params.parse(JSON.parse(text))) === text;
  } catch {
    return false;
  }
}

type Schema = z.core.$ZodTypes;

const transforming = new WeakMap<z.ZodType, boolean>();

function transforms(schema: z.ZodType): boolean {
  let found = transforming.get(schema);
  if (found !== undefined) return found;
  found = false;
  const override = ({ zodSchema }: { zodSchema: Schema }): void => {
    found ||= zodSchema._zod.def.type === 'pipe';
  };
  z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any', override });
  transforming.set(schema, found);
  return found;
}

function fieldsOf(schema: z.core.$ZodType): Readonly<Record<string, z.core.$ZodType>> {
  const { def } = (schema as Schema)._zod;
  return def.type === 'pipe' ? fieldsOf(def.in) : def.type === 'object' ? def.shape : {};
}

/** A default outside a transform is in the form that comes out of it, which cannot be written. */
function writtenDefault(schema: z.core.$ZodType): unknown {
  const { def } = (schema as Schema)._zod;
  if (def.type === 'pipe') return writtenDefault(def.in);
  const writable = def.type === 'prefault' || (def.type === 'default' && !transforms(def.innerType as z.ZodType));
  return writable ? def.defaultValue : undefined;
}
