// Runs that branch from one another, for following a schedule or a log that leaves choices open.
import type { Action, Move } from '../kernel/actions.ts';
import type { Finding, Judge } from '../kernel/judge.ts';
import type { State } from '../kernel/slots.ts';
import { reachedBy } from '../model/errors.ts';
import type { Step } from '../model/scenario.ts';
import { offered } from './match.ts';

/** A run, known by its end. Runs share their common beginnings. */
export interface Walk {
  readonly state: State;
  readonly length: number;
  readonly before?: Walk;
  readonly move?: Move;
  /** Its first violation, and the run up to there. */
  broken?: { readonly finding: Finding; readonly walk: Walk };
}

function judged(walk: Walk, findings: readonly Finding[]): Walk {
  if (findings.length > 0) walk.broken = { finding: findings[0], walk };
  return walk;
}

/** The run and each of its beginnings, the empty one first. At most the `last` of them. */
export function stagesOf(walk: Walk, last = Number.POSITIVE_INFINITY): Walk[] {
  const stages: Walk[] = [];
  for (let stage: Walk | undefined = walk; stage && stages.length < last; stage = stage.before) stages.push(stage);
  return stages.reverse();
}

export const stepsOf = (walk: Walk): Step[] => stagesOf(walk).flatMap(({ move }) => move?.step ?? []);

/** The judge must have no `sometimes` property. */
export function firstWalk(judge: Judge): Walk {
  const { initial, initialSignals } = judge.system;
  return judged({ state: initial, length: 0 }, judge.observe(initial, initialSignals));
}

/** The run, gone on by each of these moves that is enabled. */
export function walksOn(judge: Judge, before: Walk, moves: readonly Move[]): Walk[] {
  return moves.flatMap((move) => {
    try {
      const taken = judge.system.take(before.state, move);
      if (!taken) return [];
      const { state, signals } = taken;
      const walk = { state, length: before.length + 1, before, move, broken: before.broken };
      return walk.broken ? walk : judged(walk, judge.observe(state, signals));
    } catch (error) {
      throw reachedBy(error, () => [...stepsOf(before), move.step]);
    }
  });
}

/** Two runs with one key have the same futures. */
export const keyOf = ({ state, broken }: Walk): string => `${state.join()}${broken ? '!' : ''}`;

/** The roots, and then the runs that `wanted` steps lead to, nearest first and one for each state, up to `limit` more. */
export function* spread(
  judge: Judge,
  roots: readonly Walk[],
  wanted: (action: Action) => boolean,
  limit: number,
): Generator<Walk> {
  const reached = new Map(roots.map((walk) => [keyOf(walk), walk]));
  const most = reached.size + limit;
  yield* reached.values();
  for (const walk of reached.values()) {
    if (judge.boundaryOf(judge.sceneOf(walk.state)) !== undefined) continue;
    for (const move of offered(judge.system, walk.state, wanted)) {
      const [next] = walksOn(judge, walk, [move]);
      if (!next || reached.has(keyOf(next))) continue;
      if (reached.size === most) return;
      reached.set(keyOf(next), next);
      yield next;
    }
  }
}
