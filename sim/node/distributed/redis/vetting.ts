// What a worker makes sure of before it takes a job on.
import { z } from 'zod';
import { WeftError } from '../../../model/errors.ts';
import { builtInModels } from '../../models.ts';
import type { ModelName } from './protocol.ts';

export function parsed<TData>(schema: z.ZodType<TData>, data: unknown): TData {
  const result = schema.safeParse(data);
  if (result.success) return result.data;
  throw new WeftError(`This is no job of this version of Weft. ${z.prettifyError(result.error)}`);
}

export function pathOf({ model, builtIn }: ModelName, ownPath: string | undefined): string {
  const path = builtIn ? builtInModels().get(model) : ownPath;
  if (!path) throw new WeftError(`It has no model named "${model}".`);
  return path;
}

export function refuseOtherCode({ model, hash }: ModelName, ownHash: string): void {
  if (ownHash === hash) return;
  throw new WeftError(
    `Its copy of model ${model}, or of Weft, differs: the hash is ${ownHash.slice(0, 12)} there and ${hash.slice(0, 12)} here. ` +
      'Give every worker the same files, and restart it.',
  );
}
