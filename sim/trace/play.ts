// The policy of replay: a step must stand for exactly one move, and that move must be enabled.
import type { Action } from '../kernel/actions.ts';
import { isStill } from '../kernel/deadlock.ts';
import type { Finding, Judge } from '../kernel/judge.ts';
import { reachedBy } from '../model/errors.ts';
import type { Step } from '../model/scenario.ts';
import { extend, firstWalk, follow, type Observer, type Policy, stagesOf, stepsOf, type Walk } from './follower.ts';
import { isOwed, lassoFlaw } from './lasso.ts';
import { inModelsCase, movesMeant } from './match.ts';

export const DEFAULT_RUN_LIMIT = 10_000;

export interface Played {
  readonly walk: Walk;
  /** The first finding for each violated property, with the run up to where it shows. */
  readonly violations: readonly (Finding & { readonly walk: Walk })[];
  readonly loop?: number;
  /** The step that was not enabled, or that fits several, in the state where the run has ended. */
  readonly refused?: Step;
  /** A run without steps was still going at the limit. */
  readonly truncated?: boolean;
  /** Why the run is no fair lasso. */
  readonly flaw?: string;
}

export const exactly = (judge: Observer): Policy<Step> => ({
  match(walk, step) {
    try {
      const moves = movesMeant(judge.system, walk.state, inModelsCase(judge.system, step));
      return moves.length === 1 ? extend(judge, walk, moves[0]) : [];
    } catch (error) {
      throw reachedBy(error, () => [...stepsOf(walk), step]);
    }
  },
});

/** Keeps taking the first `wanted` move that changes the state, until there is none or the run is `limit` steps long. */
export function runOn(judge: Observer, from: Walk, wanted: (action: Action) => boolean, limit: number): Walk {
  let walk = from;
  try {
    while (walk.length < limit) {
      const [next] = extend(judge, walk, judge.system.firstChange(walk.state, wanted));
      if (!next) break;
      walk = next;
    }
    return walk;
  } catch (error) {
    throw reachedBy(error, () => stepsOf(walk));
  }
}

/** Judges a finished run on liveness too, if it loops. One that is at rest may stay so, whether or not it says so. */
export function concluded(judge: Judge, walk: Walk, loop?: number): Played {
  const { system } = judge;
  const { violations } = walk;
  try {
    const start = loop ?? (judge.promised.length > 0 && isStill(system, walk.state, isOwed) ? walk.length : undefined);
    if (start === undefined) return { walk, violations };
    const states = stagesOf(walk).map(({ state }) => state);
    const flaw = lassoFlaw(system, states, stepsOf(walk), start);
    if (flaw) return { walk, violations, flaw };
    const unmet = judge.unmet(states, start).map((finding) => ({ ...finding, walk }));
    return { walk, violations: [...violations, ...unmet], loop: unmet.length > 0 ? start : loop };
  } catch (error) {
    throw reachedBy(error, () => stepsOf(walk));
  }
}

/** Takes the steps and judges on the way. Without steps, it runs on by moves that are neither faults nor ticks. */
export function play(judge: Judge, steps: readonly Step[] | undefined, loop: number | undefined): Played {
  if (steps) {
    const { walks, refused } = follow(exactly(judge), firstWalk(judge), steps);
    const [walk] = walks;
    if (refused) return { walk, violations: walk.violations, refused: inModelsCase(judge.system, refused) };
    return concluded(judge, walk, loop);
  }
  const isOrdinary = ({ role }: Action): boolean => role === 'progress' || role === 'optional';
  const walk = runOn(judge, firstWalk(judge), isOrdinary, DEFAULT_RUN_LIMIT);
  const truncated = judge.system.firstChange(walk.state, isOrdinary) !== undefined;
  return truncated ? { walk, violations: walk.violations, truncated } : concluded(judge, walk, loop);
}
