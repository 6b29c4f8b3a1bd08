// Why a search has not ended: either some part of the state keeps growing (growth.ts), or the space is finite and large.
// Its size is then estimated from thin parts of it (survey.ts, estimate.ts), which is also how `--parts auto` decides.
import type { Bound, Outlook } from '../../../model/report.ts';
import type { BreadthFirst } from '../breadth-first.ts';
import { isOwnBound, Limits, Stopped } from '../space/limits.ts';
import { ReductionInvalidated } from '../space/space.ts';
import { SymmetricSpace } from '../symmetry/symmetric-space.ts';
import { estimate, type Size, sample } from './estimate.ts';
import { growthIn } from './growth.ts';
import { survey } from './survey.ts';

/** Whoever has set no time limit would rather have the same answer each time. */
const SECONDS = { hurried: 1, patient: 20 };
const WORK = { first: 200_000, slices: 300_000 };
const MAX_LEVELS = 1000;

/** The levels of a finite space widen ever more slowly, and then narrow. This carries that curve on. */
function projected(levels: readonly number[]): number | undefined {
  const widths = levels.map((total, at) => total - (levels[at - 1] ?? 0));
  const span = Math.max(1, Math.floor(widths.length / 4));
  const [first, second, last] = [2, 1, 0].map((back) => Math.log(widths.at(-1 - back * span) ?? Number.NaN));
  const bend = (last - 2 * second + first) / span ** 2;
  if (widths.length < 4 || !(bend < 0)) return undefined;
  const slope = (last - second) / span + (bend * span) / 2;
  let total = levels[levels.length - 1];
  for (let ahead = 1; ahead <= MAX_LEVELS; ahead++) total += Math.exp(last + slope * ahead + (bend * ahead ** 2) / 2);
  return Number.isSafeInteger(Math.round(total)) ? Math.round(total) : undefined;
}

async function sliced({ space }: BreadthFirst, limits: Limits): Promise<Size | undefined> {
  try {
    const { walk: first, complete } = await sample(space, [], WORK.first, limits);
    if (complete) return { states: first.store.size, atLeast: false };
    const axes = space instanceof SymmetricSpace ? [] : survey(first, limits);
    return axes.length > 0 ? await estimate(space, axes, WORK.slices, WORK.slices, limits) : undefined;
  } catch (error) {
    if (error instanceof Stopped || error instanceof ReductionInvalidated) return undefined;
    throw error;
  }
}

/** Why a search has not ended by a bound. The size is left out for a part, as its coordinator knows better. */
export async function explainStop(walk: BreadthFirst, bound: Bound): Promise<Outlook | undefined> {
  // A search that has taken no step, as after an interrupt during the probe, has seen nothing grow or stop growing.
  if (isOwnBound(bound) || walk.store.size <= 1) return undefined;
  const isPatient = bound === 'max-states' || bound === 'max-depth';
  const limits = new Limits({ maxSeconds: isPatient ? SECONDS.patient : SECONDS.hurried });
  const growing = growthIn(walk, limits);
  if (!growing) return undefined;
  if (growing.length > 0 || walk.space.part.length > 0) return { growing };
  const size = await sliced(walk, limits);
  const states = size && !size.atLeast ? size.states : projected(walk.levels);
  const least = Math.max(walk.store.size, size?.states ?? 0);
  return { growing, ...(states !== undefined && states >= least ? { states } : { states: least, atLeast: true }) };
}
