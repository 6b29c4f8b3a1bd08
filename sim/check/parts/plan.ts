import type { Axis } from '../../explore/search/outlook/survey.ts';
import { ALL_BUCKETS, BUCKETS, type Halving } from '../../explore/search/space/part.ts';

/** A half that keeps more than this of its part's states is not worth having. */
const MAX_HALF = 0.85;
/** Evenness matters less than overlap, as a large half can be halved again. */
const UNEVENNESS = 0.15;

export interface Plan {
  readonly halvings: readonly Halving[];
  /** For each part, the share of all states that it is expected to have. They add up to more than 1, by the overlap. */
  readonly shares: readonly number[];
}

interface Piece {
  /** By axis. */
  readonly buckets: readonly number[];
  readonly share: number;
}

/** Deals the buckets out, heaviest first. Those that no case has fallen into so far may fill later, so they alternate. */
function halvesOf({ weights }: Axis, buckets: number): [number, number] | undefined {
  const held = [...Array(BUCKETS).keys()].filter((bucket) => (buckets >>> bucket) & 1);
  const halves: [number, number] = [0, 0];
  const loads = [0, 0];
  for (const [at, bucket] of held.sort((a, b) => weights[b] - weights[a]).entries()) {
    const half = weights[bucket] > 0 ? Number(loads[1] < loads[0]) : at % 2;
    halves[half] |= 1 << bucket;
    loads[half] += weights[bucket];
  }
  return loads[1] > 0 ? halves : undefined;
}

function bestHalves({ buckets, share }: Piece, axes: readonly Axis[]): { at: number; halves: Piece[] } | undefined {
  const options = axes.flatMap((axis, at) => {
    const halves = halvesOf(axis, buckets[at])?.map((half) => ({
      buckets: buckets.with(at, half),
      share: (share * axis.shareOf(half)) / axis.shareOf(buckets[at]),
    }));
    if (!halves) return [];
    const [one, other] = halves.map((half) => half.share);
    return { at, halves, cost: one + other + UNEVENNESS * Math.abs(one - other) };
  });
  return options.sort((a, b) => a.cost - b.cost)[0];
}

/**
 * Halves the largest part again and again, until there are `count`. With `maxOverlap`, it leaves a part alone whose
 * halves would be nearly as large, and stops before the parts add up to more than so many times the whole.
 */
export function plan(axes: readonly Axis[], count: number, maxOverlap?: number): Plan {
  const pieces: Piece[] = [{ buckets: axes.map(() => ALL_BUCKETS), share: 1 }];
  const halvings: Halving[] = [];
  const open = new Set([0]);
  let total = 1;
  while (pieces.length < count && open.size > 0) {
    const index = [...open].reduce((largest, other) => (pieces[other].share > pieces[largest].share ? other : largest));
    const { share } = pieces[index];
    const best = bestHalves(pieces[index], axes);
    const [one, other] = best?.halves ?? [];
    const added = best ? one.share + other.share - share : 0;
    const wasteful = (limit: number): boolean =>
      total + added > limit || Math.max(one.share, other.share) > share * MAX_HALF;
    if (!best || (maxOverlap !== undefined && wasteful(maxOverlap))) {
      open.delete(index);
      continue;
    }
    const { budget, spent } = axes[best.at];
    halvings.push({ index, budget, spent, buckets: one.buckets[best.at] });
    pieces[index] = one;
    open.add(pieces.push(other) - 1);
    total += added;
  }
  return { halvings, shares: pieces.map(({ share }) => share) };
}
