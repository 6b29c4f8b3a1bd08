// Runs a depth-first search within the limits of a check.
import type { Judge } from '../../../kernel/judge.ts';
import { type Limits, Stopped } from '../space/limits.ts';
import type { DepthFirst } from './depth-first.ts';
import type { Grader } from './grader.ts';

/** The clock is read once in this many states. */
const STRIDE = 16;
/** Of a memoised value or transition. */
const MEMO_BYTES = 500;

/** Ends once the walk is over, or it or the grader has a `failure`. Throws Stopped at a bound. */
export async function runDepthFirst(walk: DepthFirst, judge: Judge, limits: Limits, grader?: Grader): Promise<void> {
  const { maxStates = Infinity, maxPreemptions = Infinity, onProgress } = limits.options;
  const startedAt = limits.seconds;
  limits.reckoned = () => walk.bytes + (grader?.walk.bytes ?? 0) + judge.system.memoSize * MEMO_BYTES;
  limits.enforce();
  walk.begin(maxPreemptions);
  for (let visits = 1; walk.advance() && !grader?.walk.failure; visits++) {
    if (walk.states > maxStates) {
      throw new Stopped('max-states', `The search reached its limit of ${maxStates} states (max-states).`);
    }
    limits.tick();
    grader?.keepUpWith(walk.states);
    if (visits % STRIDE !== 0 || !limits.pace.due()) continue;
    await limits.rest();
    onProgress?.({
      phase: 'search',
      states: walk.states,
      statesPerSecond: walk.states / (limits.seconds - startedAt),
      depth: walk.depth,
      queue: walk.length,
      memoryBytes: limits.memoryBytes,
      preemptions: limits.preemptions,
    });
  }
}
