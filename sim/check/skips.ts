// A search of a program first skips three kinds of step: a very low or high random draw, the millisecond that passes by
// itself, and a race among the reads of `verify`. The processes say whether one would have changed anything
// (actors/process/variations.ts).
import type { Outcome } from '../explore/search/search.ts';
import { type Limits, stopIn } from '../explore/search/space/limits.ts';
import type { Judge } from '../kernel/judge.ts';
import type { Bound } from '../model/report.ts';

/** Within these bounds, a report says that nothing is violated, or the search has gone as far as it ever can. */
const COMPLETE_WITHIN: readonly Bound[] = ['max-depth', 'max-steps', 'constraint'];

export class SkipInvalidated extends Error {
  readonly stillSkipped: readonly string[];

  constructor(stillSkipped: readonly string[]) {
    super('A step that the search has skipped changes what a process does.');
    this.stillSkipped = stillSkipped;
  }
}

export function skippableIn({ system, onStates, promised, constraints }: Judge): string[] {
  const behaviours = system.actors.map(({ behaviour }) => behaviour);
  if (!behaviours.some(({ missed }) => missed)) return [];
  // A machine can ask the disk for a file's times, and a condition can read the clock.
  const seesTime =
    behaviours.some(({ outline }) => outline) || onStates.length + promised.length + constraints.length > 0;
  return seesTime ? ['pick', 'race'] : ['pick', 'race', 'tick'];
}

/** Runs a search, and throws SkipInvalidated as soon as it shows that one of the skipped kinds of step matters. */
export async function reviewSkips(
  { system }: Judge,
  skips: readonly string[] = [],
  limits: Limits,
  search: () => Promise<Outcome>,
): Promise<Outcome> {
  if (skips.length === 0) return search();
  const clock = limits.quietly();
  function review(isComplete: boolean): void {
    for (const { behaviour } of system.actors) {
      const missed = behaviour.missed?.(isComplete, () => clock.enforce()) ?? [];
      if (missed.length > 0) throw new SkipInvalidated(skips.filter((kind) => !missed.includes(kind)));
    }
  }
  limits.review = review;
  const outcome = await search().finally(() => {
    limits.review = undefined;
  });
  const { failure, stopped } = outcome;
  const late = stopIn(() => review(!failure && (!stopped || COMPLETE_WITHIN.includes(stopped.bound))));
  return late && !failure ? { ...outcome, stopped: late } : outcome;
}
