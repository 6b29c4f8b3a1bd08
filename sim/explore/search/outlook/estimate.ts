import { Judge } from '../../../kernel/judge.ts';
import { SeededRandom } from '../../../kernel/seeded-random.ts';
import { isWeftError } from '../../../model/errors.ts';
import { BreadthFirst } from '../breadth-first.ts';
import type { Limits } from '../space/limits.ts';
import { freshSalt, type Part } from '../space/part.ts';
import type { Space } from '../space/space.ts';
import type { Axis } from './survey.ts';

const MAX_SLICES = 24;

export interface Size {
  readonly states: number;
  /** The estimate did not get to the end of any run of cases. */
  readonly atLeast: boolean;
}

class Enough extends Error {}

/** Searches a part like `space`, judging nothing, for no more than so much work. */
export async function sample(
  space: Space,
  part: Part,
  work: number,
  limits: Limits,
): Promise<{ search: BreadthFirst; complete: boolean }> {
  const search = new BreadthFirst(space.within(part, limits), new Judge(space.system, []), limits);
  try {
    await search.run({ work, review: () => Promise.reject(new Enough()) });
    return { search, complete: true };
  } catch (error) {
    // A model need not cope with states beyond a broken invariant.
    if (!(error instanceof Enough) && !isWeftError(error)) throw error;
    search.store.flush();
    return { search, complete: false };
  }
}

/**
 * The size of a space, from thin slices of it: each allows one bucket on every axis, and is searched to its end. A state
 * of a slice stands for as many as the buckets that led to it are rare. This also corrects each axis's `before`, as the
 * first states of a search have spent far less than most.
 */
export async function estimate(space: Space, axes: readonly Axis[], work: number, limits: Limits): Promise<Size> {
  const random = new SeededRandom(0, 0);
  const salt = freshSalt(space.part);
  const state = space.system.initial.slice();
  const before = axes.map(() => 0);
  let [total, slices, atLeast] = [0, 0, false];
  for (let left = work; left > 0 && slices < MAX_SLICES; slices++) {
    const picks = axes.map(({ weights }) => random.weighted(weights));
    const clauses = axes.map(({ budget, spent }, at) => ({ budget, spent, salt, buckets: 1 << picks[at] }));
    const { search, complete } = await sample(space, [...space.part, ...clauses], left, limits);
    if (!complete && slices > 0) break;
    atLeast = !complete;
    left = complete ? left - search.work : 0;
    for (let index = 0; index < search.store.size; index++) {
      search.store.read(index, state);
      const weight = axes.reduce(
        (product, { slot, spent, weights }, at) => (state[slot] > spent ? product / weights[picks[at]] : product),
        1,
      );
      total += weight;
      for (const [at, { slot, spent }] of axes.entries()) if (state[slot] <= spent) before[at] += weight;
    }
  }
  for (const [at, axis] of axes.entries()) axis.before = before[at] / total;
  return { states: Math.round(total / slices), atLeast };
}
