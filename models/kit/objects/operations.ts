import { clipped } from '../common/words.ts';
import { type Encoded, type Json, unordered } from './codec.ts';
import type { Copy } from './documents.ts';

/** A step's data, whose keys the engine may sort. `variant` tells apart operations that differ only in that order. */
export type OperationStep = { readonly op: Json; readonly variant?: number };

const sortedText = (op: Json): string => JSON.stringify(unordered(op));

export function stepsOf({ operations }: Copy): OperationStep[] {
  const seen = new Map<string, number>();
  return operations.map((operation) => {
    const op: Json = JSON.parse(operation);
    const variant = seen.get(sortedText(op)) ?? 0;
    seen.set(sortedText(op), variant + 1);
    return variant > 0 ? { op, variant } : { op };
  });
}

/** The operation as the type listed it. The step is one of `stepsOf`. */
export function operationFor({ operations }: Copy, { op, variant = 0 }: OperationStep): Encoded {
  const wanted = sortedText(op);
  return operations.filter((operation) => sortedText(JSON.parse(operation)) === wanted)[variant];
}

/** "add x", for a label. */
export const gistOf = (operation: Encoded): string =>
  clipped(operation.replace(/["{}[\]:,\s]+/g, ' ').trim(), 24) || 'edit';
