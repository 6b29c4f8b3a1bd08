import type { BreadthFirst, Reviewer } from '../../explore/search/breadth-first.ts';
import { estimate } from '../../explore/search/outlook/estimate.ts';
import { survey } from '../../explore/search/outlook/survey.ts';
import { Limits } from '../../explore/search/space/limits.ts';
import type { Halving } from '../../explore/search/space/part.ts';
import { SymmetricSpace } from '../../explore/search/symmetry/symmetric-space.ts';
import { plan } from './plan.ts';

export const MAX_PARTS = 4096;
/** A search that cannot be divided yet is looked at again after so many times the work. */
export const PATIENCE = 4;
/** An estimate that is only a lower bound may overlook an overlap too. */
const BLIND_PARTS = 8;
const MIN_PARTS = 6;
const MAX_OVERLAP = 1.6;
/** The first states of a search meet far more new transitions than the later ones do. */
const MAX_WORK_EACH = 100;
/** A search of cheap states is first weighed once it has done a part's greatest work divided by this. */
const CHEAP_PATIENCE = 5;

/** In the units of `BreadthFirst.work`, which are about microseconds. */
export interface Sizes {
  /** When a whole search is first looked at. */
  readonly first: number;
  /** Below this, a search is left whole. */
  readonly small: number;
  /**
   * What a part should be estimated to take, and what it may take before it is divided again. They are far apart, as
   * estimates are often several times too low, and dividing again throws a part's work away.
   */
  readonly aim: number;
  readonly most: number;
}

export const SIZES: Sizes = { first: 1.5e6, small: 8e6, aim: 5e6, most: 100e6 };

export const WHY_WHOLE = {
  symmetry: 'the symmetry reduction applies, and a part would not be symmetric',
  noBudget: 'no budget is spent in more than one way',
  overlap: 'the ways of spending its budgets lead to much the same states',
  unbalanced: 'its parts met different options, as they do if a model makes up values whenever it is loaded',
};

/** Ends a search in favour of its parts. Without halvings, it only goes to the back of the queue. */
export interface Division {
  readonly halvings: readonly Halving[];
  /** For each part, the states that it is expected to have. */
  readonly states: readonly number[];
}

export class Divided extends Error {
  readonly division: Division;

  constructor(division: Division) {
    super();
    this.division = division;
  }
}

/** Decides whether a search is divided, and how. It counts work and never time, so every machine decides the same. */
export class Divider implements Reviewer {
  work: number;
  whyWhole: string | undefined;
  private readonly into: number | 'auto';
  private readonly sizes: Sizes;
  private readonly limits: Limits;

  constructor(into: number | 'auto', work: number, sizes: Sizes, { options: { signal, maxMemoryMB } }: Limits) {
    this.into = into;
    this.work = work;
    this.sizes = sizes;
    this.limits = new Limits({ signal, maxMemoryMB });
  }

  async review(search: BreadthFirst): Promise<void> {
    const division = await this.divisionOf(search);
    // A part that may never end must not keep the others, and their violations, waiting.
    const yields = search.space.part.length > 0 && { halvings: [], states: [search.store.size * 2] };
    if (division || yields) throw new Divided(division ?? (yields as Division));
    this.work *= PATIENCE;
  }

  async divisionOf(search: BreadthFirst): Promise<Division | undefined> {
    const { space, store } = search;
    const { into, sizes, limits } = this;
    if (space.system.cutShort()) return undefined;
    if (space instanceof SymmetricSpace) return this.leaveWhole(WHY_WHOLE.symmetry);
    const workEach = search.work / store.size;
    // Cheap states share their local transitions, which every part would run again. That pays only in a long search.
    const isCheap = into === 'auto' && workEach < MAX_WORK_EACH;
    if (isCheap && search.work < sizes.most / CHEAP_PATIENCE) return this.leaveWhole(undefined);
    const axes = survey(search, limits);
    if (axes.length === 0) return this.leaveWhole(WHY_WHOLE.noBudget);
    const glance = await estimate(space, axes, Math.min(search.work, sizes.aim) / 2, limits);
    // Where even a slice is large, a good plan saves far more than a longer look costs.
    const size = glance.atLeast ? await estimate(space, axes, sizes.aim, limits) : glance;
    const states = Math.max(size.states, store.size);
    const work = Math.max(states * Math.min(workEach, MAX_WORK_EACH), search.work);
    if (into === 'auto' && work < (isCheap ? sizes.most : sizes.small) && !size.atLeast)
      return this.leaveWhole(undefined);
    const wanted = Math.min(Math.max(Math.ceil(work / sizes.aim), MIN_PARTS), size.atLeast ? BLIND_PARTS : MAX_PARTS);
    const { halvings, shares } = into === 'auto' ? plan(axes, wanted, MAX_OVERLAP) : plan(axes, into);
    if (halvings.length === 0) return this.leaveWhole(WHY_WHOLE.overlap);
    return { halvings, states: shares.map((share) => Math.ceil(share * states)) };
  }

  private leaveWhole(reason: string | undefined): undefined {
    this.whyWhole = reason;
    return undefined;
  }
}
