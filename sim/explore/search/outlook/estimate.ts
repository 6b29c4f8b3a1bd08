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
): Promise<{ walk: BreadthFirst; complete: boolean }> {
  const walk = new BreadthFirst(space.within(part, limits), new Judge(space.system, []), limits);
  try {
    await walk.run({ work, review: () => Promise.reject(new Enough()) });
    return { walk, complete: true };
  } catch (error) {
    // A model need not cope with states beyond a broken invariant.
    if (!(error instanceof Enough) && !isWeftError(error)) throw error;
    walk.store.flush();
    return { walk, complete: false };
  }
}

/**
 * The size of a space, from thin slices of it: each allows one bucket on every axis, and is searched to its end. A state
 * of a slice stands for as many as the buckets that led to it are rare. The slices together take about `work`, but the
 * first may take up to `most`, as without one there is only a lower bound.
 */
export async function estimate(space: Space, axes: Axis[], work: number, most: number, limits: Limits): Promise<Size> {
  const random = new SeededRandom(0, 0);
  const salt = freshSalt(space.part);
  const state = space.system.initial.slice();
  let [total, slices] = [0, 0];
  for (let left = work; left > 0 && slices < MAX_SLICES; slices++) {
    const picks = axes.map(({ weights }) => random.weighted(weights));
    const clauses = axes.map(({ budget, spent }, at) => ({ budget, spent, salt, buckets: 1 << picks[at] }));
    const { walk, complete } = await sample(space, [...space.part, ...clauses], slices === 0 ? most : left, limits);
    if (!complete && slices > 0) break;
    for (let index = 0; index < walk.store.size; index++) {
      walk.store.read(index, state);
      total += axes.reduce(
        (product, { slot, spent, weights }, at) => (state[slot] > spent ? product / weights[picks[at]] : product),
        1,
      );
    }
    if (!complete) return { states: Math.round(total), atLeast: true };
    left -= walk.work;
  }
  return { states: Math.round(total / slices), atLeast: false };
}
