/** Splits a list wherever the key changes. */
export function runsOf<TItem>(items: readonly TItem[], keyOf: (item: TItem) => unknown): TItem[][] {
  const runs: TItem[][] = [];
  for (const item of items) {
    const last = runs.at(-1);
    if (last && keyOf(last[0]) === keyOf(item)) last.push(item);
    else runs.push([item]);
  }
  return runs;
}

/** The bounds of at most `size` of `length` items, with `focus` near their middle. */
export function windowAround(focus: number, size: number, length: number): [number, number] {
  const from = Math.max(0, Math.min(focus - Math.floor(size / 2), length - size));
  return [from, Math.min(length, from + size)];
}
