import { diffArrays } from 'diff';

/** A stretch in which two lists agree item by item, or one in which they have nothing in common. */
export interface Stretch<TItem> {
  readonly same: boolean;
  readonly first: TItem[];
  readonly second: TItem[];
}

/** Lists further apart than this count as unrelated, as the work grows with its square. */
const MAX_EDITS = 300;

export function align<TItem>(
  first: readonly TItem[],
  second: readonly TItem[],
  keyOf: (item: TItem) => unknown,
): Stretch<TItem>[] {
  const changes = diffArrays(first.map(keyOf), second.map(keyOf), { maxEditLength: MAX_EDITS });
  if (!changes) return [{ same: false, first: [...first], second: [...second] }];
  const stretches: Stretch<TItem>[] = [];
  let [inFirst, inSecond] = [0, 0];
  for (const { added, removed, count } of changes) {
    const same = !added && !removed;
    if (stretches.at(-1)?.same !== same) stretches.push({ same, first: [], second: [] });
    const stretch = stretches[stretches.length - 1];
    for (let taken = 0; taken < count; taken++) {
      if (!added) stretch.first.push(first[inFirst++]);
      if (!removed) stretch.second.push(second[inSecond++]);
    }
  }
  return stretches;
}

/** Side by side, the shorter filled up with `undefined`. */
export function pairsOf<TItem>({ first, second }: Stretch<TItem>): [TItem | undefined, TItem | undefined][] {
  return Array.from({ length: Math.max(first.length, second.length) }, (_, index) => [first[index], second[index]]);
}
