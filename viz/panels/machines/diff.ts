/** One entry of a context, against the step before. */
export type Difference = { readonly key: string } & (
  | { readonly kind: 'same' | 'added' | 'removed'; readonly value: unknown }
  | { readonly kind: 'changed'; readonly before: unknown; readonly value: unknown }
  | { readonly kind: 'nested'; readonly inside: readonly Difference[]; readonly list: boolean }
);

export function isContainer(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

function compareObjects(before: Record<string, unknown>, after: Record<string, unknown>): Difference[] {
  return [...new Set([...Object.keys(after), ...Object.keys(before)])].map((key) => {
    if (!Object.hasOwn(before, key)) return { key, kind: 'added', value: after[key] };
    if (!Object.hasOwn(after, key)) return { key, kind: 'removed', value: before[key] };
    return compare(key, before[key], after[key]);
  });
}

function tally(items: readonly unknown[]): Map<unknown, number> {
  const counts = new Map<unknown, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

/** Lines equal items up, so that one insertion does not read as a change to all that follows it. */
function compareLists(before: readonly unknown[], after: readonly unknown[]): Difference[] {
  // A vector's slots are compared in place: [0, 1] to [1, 1] is one change, not a removal and an addition.
  if (before.length === after.length && !after.some(isContainer)) {
    return after.map((value, index) => compare(String(index), before[index], value));
  }
  const [oldLeft, newLeft] = [tally(before), tally(after)];
  const take = (counts: Map<unknown, number>, item: unknown): unknown => {
    counts.set(item, (counts.get(item) ?? 0) - 1);
    return item;
  };
  const differences: Difference[] = [];
  for (let from = 0, to = 0; from < before.length || to < after.length; ) {
    const gone = from < before.length && !newLeft.get(before[from]);
    const fresh = to < after.length && !oldLeft.get(after[to]);
    const key = String(to);
    if ((gone && fresh) || (from < before.length && to < after.length && Object.is(before[from], after[to]))) {
      differences.push(compare(key, take(oldLeft, before[from++]), take(newLeft, after[to++])));
    } else if (fresh) differences.push({ key, kind: 'added', value: take(newLeft, after[to++]) });
    else differences.push({ key: String(from), kind: 'removed', value: take(oldLeft, before[from++]) });
  }
  return differences;
}

/** The engine makes equal parts one object, and a structured clone keeps them so. */
export function compare(key: string, before: unknown, value: unknown): Difference {
  if (Object.is(before, value)) return { key, kind: 'same', value };
  if (Array.isArray(before) && Array.isArray(value)) {
    return { key, kind: 'nested', list: true, inside: compareLists(before, value) };
  }
  if (isContainer(before) && isContainer(value) && !Array.isArray(before) && !Array.isArray(value)) {
    return { key, kind: 'nested', list: false, inside: compareObjects(before, value) };
  }
  return { key, kind: 'changed', before, value };
}
