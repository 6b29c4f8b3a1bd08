import type { BreadthFirst, Reviewer } from '../../explore/search/breadth-first.ts';
import { estimate } from '../../explore/search/outlook/estimate.ts';
import { survey } from '../../explore/search/outlook/survey.ts';
import { Limits, Stopped } from '../../explore/search/space/limits.ts';
import { ReductionInvalidated } from '../../explore/search/space/space.ts';
import { SymmetricSpace } from '../../explore/search/symmetry/symmetric-space.ts';
import { type Plan, plan } from './plan.ts';

export const MAX_PARTS = 4096;
/** A search that cannot be divided yet is looked at again after so many times the work. */
export const PATIENCE = 4;
/** `auto` makes no fewer parts than this, and no more where it has only a lower bound of the size. */
const FEW_PARTS = 6;
const MAX_OVERLAP = 1.6;
/** The first states of a search meet far more new transitions than the later ones do. */
const MAX_WORK_EACH = 100;
/** For a part that has outlasted a sitting. It is divided in haste, by its first states. */
const NEXT_SITTING = { parts: 4, seconds: 0.25 };

/** In the units of `BreadthFirst.work`, which are about microseconds. */
export interface Sizes {
  /** When a whole search is first looked at. */
  readonly first: number;
  /**
   * What a part should be estimated to take, and what it may take before it is divided again. They are far apart, as
   * estimates are often several times too low, and dividing again throws a part's work away.
   */
  readonly aim: number;
  readonly most: number;
}

export const SIZES: Sizes = { first: 1.5e6, aim: 5e6, most: 100e6 };

export interface Dividing {
  readonly into: number | 'auto';
  /** After so much work, the search is first looked at. */
  readonly after: number;
  readonly sizes: Sizes;
  /** A later sitting can go on from a division. */
  readonly isResumable?: boolean;
}

/** Ends a search in favour of its parts. Without halvings, it only goes to the back of the queue. */
export interface Division extends Plan {
  /** Estimated, of the search that is divided. */
  readonly states?: number;
}

export class Divided extends Error {
  readonly division: Division;

  constructor(division: Division) {
    super();
    this.division = division;
  }
}

export const ranWhole = (cause: string): string => `The search ran whole, on one core: ${cause}.`;

/** Decides whether a search is divided, and how. Until a limit is met it counts work and never time, so every machine decides the same. */
export class Divider implements Reviewer {
  work: number;
  /** Why the search was left whole, unless it was only too small. */
  notes: string[] = [];
  private readonly dividing: Dividing;
  private readonly limits: Limits;

  constructor(dividing: Dividing, limits: Limits) {
    this.dividing = dividing;
    this.work = dividing.after;
    this.limits = limits.quietly();
  }

  async review(walk: BreadthFirst): Promise<void> {
    const division = await this.divisionOf(walk);
    if (typeof division === 'object') throw new Divided(division);
    // A part that may never end must not keep the others, and their violations, waiting.
    if (walk.space.part.length > 0) throw new Divided({ halvings: [], shares: [1], states: walk.store.size * 2 });
    this.notes = division ? [ranWhole(division)] : [];
    this.work *= PATIENCE;
  }

  /** A part that every sitting begins and none finishes would stop all progress. */
  forNextSitting(walk: BreadthFirst): Division | undefined {
    if (!this.dividing.isResumable || walk.space instanceof SymmetricSpace) return undefined;
    const { parts, seconds } = NEXT_SITTING;
    try {
      const division = plan(survey(walk, new Limits({}), seconds), parts, parts);
      return division.halvings.length > 0 ? division : undefined;
    } catch (error) {
      if (error instanceof Stopped || error instanceof ReductionInvalidated) return undefined;
      throw error;
    }
  }

  /** Or why there can be none. */
  private async divisionOf(walk: BreadthFirst): Promise<Division | string | undefined> {
    const { space, store } = walk;
    const { into, sizes } = this.dividing;
    if (space.system.whyTruncated()) return undefined;
    if (space instanceof SymmetricSpace) return 'the symmetry reduction applies, and a part would not be symmetric';
    const workEach = Math.min(walk.work / store.size, MAX_WORK_EACH);
    // Cheap states share their local transitions, which every part would run again. That pays only in a long search.
    const isCheap = into === 'auto' && workEach < MAX_WORK_EACH;
    if (isCheap && walk.work < sizes.most / PATIENCE) return undefined;
    const axes = survey(walk, this.limits);
    if (axes.length === 0) return 'no budget is spent in more than one way';
    const size = await estimate(space, axes, Math.min(walk.work, sizes.aim) / 2, sizes.aim, this.limits);
    const states = Math.max(size.states, store.size);
    const work = Math.max(states * workEach, walk.work);
    if (into === 'auto' && work < (isCheap ? sizes.most : 1.5 * sizes.aim) && !size.atLeast) return undefined;
    const wanted = size.atLeast ? FEW_PARTS : Math.min(Math.max(Math.ceil(work / sizes.aim), FEW_PARTS), MAX_PARTS);
    const division = into === 'auto' ? plan(axes, wanted, MAX_OVERLAP) : plan(axes, into);
    if (division.halvings.length === 0) return 'the ways of spending its budgets lead to much the same states';
    return { ...division, states };
  }
}
