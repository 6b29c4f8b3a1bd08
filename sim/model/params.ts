import { z } from 'zod';
import { resolveName, WeftError } from '../errors.ts';
import type { AnyModel, Params } from './model.ts';

/** Lays each layer of parameters over the one before, and validates the result. */
export function parseParams(model: AnyModel, ...layers: Params[]): Params {
  const names = Object.keys(z.toJSONSchema(model.params, { io: 'input', unrepresentable: 'any' }).properties ?? {});
  const entries = layers.flatMap(Object.entries).map(([key, value]) => [resolveName('parameter', key, names), value]);
  const parsed = model.params.safeParse(Object.fromEntries(entries));
  if (!parsed.success) throw new WeftError(z.prettifyError(parsed.error));
  return parsed.data;
}
