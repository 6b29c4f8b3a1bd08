import { brief } from '../../../sim/viewer.ts';
import { align, pairsOf } from '../common/align.ts';
import { TEXT } from './shown.ts';

/** One entry of a context, against the step before. */
export type Difference = { readonly key: string } & (
  | { readonly kind: 'same' | 'added' | 'removed'; readonly value: unknown }
  | { readonly kind: 'changed'; readonly before: unknown; readonly value: unknown }
  | { readonly kind: 'nested'; readonly inside: readonly Difference[]; readonly list: boolean }
);

export function isContainer(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !(TEXT in value);
}

export const leafText = (leaf: unknown): string =>
  (leaf as { [TEXT]?: string } | null)?.[TEXT] ?? brief(leaf, Number.POSITIVE_INFINITY);

function compareObjects(before: Record<string, unknown>, after: Record<string, unknown>): Difference[] {
  return [...new Set([...Object.keys(after), ...Object.keys(before)])].map((key) => {
    if (!Object.hasOwn(before, key)) return { key, kind: 'added', value: after[key] };
    if (!Object.hasOwn(after, key)) return { key, kind: 'removed', value: before[key] };
    return compare(key, before[key], after[key]);
  });
}

/** Lines equal items up, so that one insertion does not read as a change to all that follows it. */
function compareLists(before: readonly unknown[], after: readonly unknown[]): Difference[] {
  const stretches = align([...before.entries()], [...after.entries()], ([, item]) => item);
  return stretches.flatMap(pairsOf).map(([old, fresh]): Difference => {
    if (old && fresh) return compare(String(fresh[0]), old[1], fresh[1]);
    const [index, value] = fresh ?? old ?? [];
    return { key: String(index), kind: fresh ? 'added' : 'removed', value };
  });
}

/** A few numbers read best whole: [0, 1] → [1, 1]. */
const isVector = (list: readonly unknown[]): boolean =>
  list.length <= 6 && list.every((item) => typeof item === 'number');

/** The engine makes equal parts one object, and a structured clone keeps them so. */
export function compare(key: string, before: unknown, value: unknown): Difference {
  const areLeaves = !isContainer(before) && !isContainer(value);
  if (before === value || (areLeaves && leafText(before) === leafText(value))) return { key, kind: 'same', value };
  if (Array.isArray(before) && Array.isArray(value)) {
    if (isVector(before) && isVector(value)) return { key, kind: 'changed', before, value };
    return { key, kind: 'nested', list: true, inside: compareLists(before, value) };
  }
  if (isContainer(before) && isContainer(value) && !Array.isArray(before) && !Array.isArray(value)) {
    return { key, kind: 'nested', list: false, inside: compareObjects(before, value) };
  }
  return { key, kind: 'changed', before, value };
}
