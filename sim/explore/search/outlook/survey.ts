import type { Move } from '../../../kernel/actions.ts';
import type { BreadthFirst } from '../breadth-first.ts';
import type { Limits } from '../space/limits.ts';
import { ALL_BUCKETS, BUCKETS, bucketOf, caseOf, freshSalt, type Spending, strikes } from '../space/part.ts';

const MAX_STATES = 300_000;
const MAX_SPENDINGS = 12;

/** What the states searched so far say about dividing them by one spending. */
export class Axis implements Spending {
  readonly budget: string;
  readonly spent: number;
  readonly slot: number;
  /** The share of all states that come before the spending, and so lie in every part. */
  private readonly before: number;
  /** For each bucket, the share of the later states that its cases lead to. */
  readonly weights: readonly number[];
  /** For each set of buckets, the share of the later states that just those lead to. */
  private readonly shares: readonly (readonly [buckets: number, share: number])[];

  constructor({ budget, spent }: Spending, slot: number, counts: ReadonlyMap<number, number>, states: number) {
    const later = [...counts.values()].reduce((sum, count) => sum + count, 0);
    this.budget = budget;
    this.spent = spent;
    this.slot = slot;
    this.before = 1 - later / states;
    this.shares = [...counts].map(([buckets, count]) => [buckets, count / later]);
    this.weights = Array.from({ length: BUCKETS }, (_, bucket) => this.reach(1 << bucket));
  }

  /** The share of all states that a part with these buckets would have. */
  shareOf(buckets: number): number {
    return this.before + (1 - this.before) * this.reach(buckets);
  }

  private reach(buckets: number): number {
    return this.shares.reduce((sum, [some, share]) => ((some & buckets) === 0 ? sum : sum + share), 0);
  }
}

/** Every budget's first spending, then every budget's second, and so on. Those that the part is narrowed by come last. */
function spendingsOf({ space: { system, part } }: BreadthFirst): (Spending & { slot: number })[] {
  const all = [...system.budgetSlots].flatMap(([budget, slot]) =>
    Array.from({ length: Math.min(system.limits[slot], MAX_SPENDINGS * 2) }, (_, spent) => ({ budget, spent, slot })),
  );
  const uses = ({ budget, spent }: Spending): number =>
    Math.min(1, part.filter((clause) => clause.budget === budget && clause.spent === spent).length);
  return all.sort((a, b) => uses(a) - uses(b) || a.spent - b.spent).slice(0, MAX_SPENDINGS);
}

/**
 * Walks the searched states once more, and notes for each the buckets of the cases that lead to it. After
 * `seconds` of its limits, it makes do with the states that it has come to.
 */
export function survey(walk: BreadthFirst, limits: Limits, seconds = Number.POSITIVE_INFINITY): Axis[] {
  const { store } = walk;
  // The search's own space has the search's limits, which it may have met.
  const space = walk.space.within(walk.space.part, limits);
  const { system } = space;
  const { stepper } = system;
  const spendings = spendingsOf(walk);
  if (spendings.length === 0) return [];
  store.flush();
  const size = Math.min(store.size, MAX_STATES);
  const width = spendings.length;
  const reached = new Int32Array(size * width).fill(ALL_BUCKETS, 0, width);
  const salt = freshSalt(space.part);
  const buckets = new Map<Move, Map<number, number>>();
  const state = system.initial.slice();
  const bucketFor = (move: Move): number => {
    const local = space.origin(state)[move.action.slot];
    const known = buckets.get(move) ?? new Map<number, number>();
    const key = strikes(move) ? local : 0;
    if (!known.has(key)) buckets.set(move, known.set(key, bucketOf(caseOf(system, move, local), salt)));
    return known.get(key) as number;
  };
  let from = 0;
  const step = (move: Move, leads: boolean): void => {
    const to = leads ? store.indexOf(stepper.vector) : -1;
    if (to < 0 || to >= size) return;
    for (let at = 0; at < width; at++) {
      const { slot, spent } = spendings[at];
      const spends = move.action.budgetSlot === slot && state[slot] === spent;
      reached[to * width + at] |= spends ? bucketFor(move) : reached[from * width + at];
    }
  };
  const counts = spendings.map(() => new Map<number, number>());
  let met = 0;
  for (; from < size; from++) {
    if (reached[from * width] === 0) continue;
    met++;
    limits.tick();
    store.read(from, state);
    spendings.forEach(({ slot, spent }, at) => {
      const some = reached[from * width + at];
      if (state[slot] > spent && some !== 0) counts[at].set(some, (counts[at].get(some) ?? 0) + 1);
    });
    stepper.load(state);
    const hasTime = from === 0 || limits.seconds < seconds;
    if (hasTime && from < walk.expanded && !walk.isBoundary(state)) space.expand({ step });
  }
  return spendings
    .map((spending, at) => new Axis(spending, spending.slot, counts[at], met))
    .filter(({ weights }) => weights.filter((weight) => weight > 0).length > 1);
}
