// This folder takes steps that are written down, in a scenario or a log, and makes runs of a model from them.
//
// There is one follower. It holds the runs that fit the steps so far, and for each further step it asks a matching
// policy what those runs become. Replay takes a step exactly (play.ts). A kept regression takes it as nearly as a
// changed model allows (loosely.ts). The shrinker skips what no longer applies (shrink/planned.ts), and a log keeps
// every run that fits (explore/logs). Whatever the policy, each step is a real one, and is judged as it is taken.
import type { Move } from '../kernel/actions.ts';
import type { Finding, Judge } from '../kernel/judge.ts';
import type { State } from '../kernel/slots.ts';
import type { System } from '../kernel/system.ts';
import { reachedBy } from '../model/errors.ts';
import type { StepRecord } from '../model/model.ts';
import type { Step } from '../model/scenario.ts';

/** A run, as its last step and the run before that. So runs that begin alike share their beginning. */
export interface Walk {
  state: State;
  readonly length: number;
  readonly before?: Walk;
  move?: Move;
  /** Stands in for `move` once the run has been carried into a renewed system. */
  step?: Step;
  /** The first finding for each invariant that it has broken, the earliest first, with the run up to there. */
  violations: readonly (Finding & { readonly walk: Walk })[];
}

/** How written steps are matched with a model's own. */
export interface Policy<TStep, TWalk extends Walk = Walk> {
  /** The runs that `walk` may become by this step. There are none if the step does not fit it. */
  match(walk: TWalk, step: TStep): readonly TWalk[];
  /** Sorts the better runs first. Of several that end in one state, only the best is kept. */
  order?(first: TWalk, second: TWalk): number;
  /** Which of the sorted runs go on. By default all do. */
  prune?(walks: TWalk[]): TWalk[];
}

/** What the follower needs of a judge. */
export type Observer = Pick<Judge, 'system' | 'observe'>;

export const isBroken = ({ violations }: Walk): boolean => violations.length > 0;

/** Two runs with one key have the same futures. */
const keyOf = (walk: Walk): string => `${walk.state.join()}${isBroken(walk) ? '!' : ''}`;

/** What the runs become by one step, best first. */
export function advance<TStep, TWalk extends Walk>(
  policy: Policy<TStep, TWalk>,
  walks: readonly TWalk[],
  step: TStep,
): readonly TWalk[] {
  const matches = walks.length === 1 ? policy.match(walks[0], step) : walks.flatMap((walk) => policy.match(walk, step));
  if (matches.length < 2) return matches;
  const best = new Map<string, TWalk>();
  for (const walk of policy.order ? matches.toSorted(policy.order) : matches) {
    if (!best.has(keyOf(walk))) best.set(keyOf(walk), walk);
  }
  return policy.prune?.([...best.values()]) ?? [...best.values()];
}

/** Advances by each step in turn. If one fits no run, it is `refused`, and the runs are those before it. */
export function follow<TStep, TWalk extends Walk>(
  policy: Policy<TStep, TWalk>,
  from: TWalk,
  steps: Iterable<TStep>,
): { walks: readonly TWalk[]; refused?: TStep } {
  let walks: readonly TWalk[] = [from];
  for (const step of steps) {
    const next = advance(policy, walks, step);
    if (next.length === 0) return { walks, refused: step };
    walks = next;
  }
  return { walks };
}

function judged(walk: Walk, findings: readonly Finding[]): Walk {
  for (const finding of findings) {
    const isKnown = walk.violations.some(({ property }) => property === finding.property);
    if (!isKnown && finding.property.kind !== 'sometimes') walk.violations = [...walk.violations, { ...finding, walk }];
  }
  return walk;
}

export function firstWalk(judge: Observer): Walk {
  const { initial, initialSignals } = judge.system;
  try {
    return judged({ state: initial, length: 0, violations: [] }, judge.observe(initial, initialSignals));
  } catch (error) {
    throw reachedBy(error, () => []);
  }
}

/** The run with one more step, if the move is enabled. It is a list, as that is what a policy returns. */
export function extend(judge: Observer, before: Walk, move: Move | undefined): Walk[] {
  try {
    const taken = move && judge.system.take(before.state, move);
    if (!taken) return [];
    const walk = { state: taken.state, length: before.length + 1, before, move, violations: before.violations };
    return [judged(walk, judge.observe(taken.state, taken.signals))];
  } catch (error) {
    throw reachedBy(error, () => [...stepsOf(before), (move as Move).step]);
  }
}

/** The roots, and then the runs that the moves lead to: breadth first, and one for each state. */
export function* spread(
  judge: Observer,
  roots: readonly Walk[],
  movesIn: (state: State) => readonly Move[],
): Generator<Walk> {
  const reached = new Map(roots.map((walk) => [keyOf(walk), walk]));
  yield* reached.values();
  for (const walk of reached.values()) {
    for (const move of movesIn(walk.state)) {
      const [next] = extend(judge, walk, move);
      if (!next || reached.has(keyOf(next))) continue;
      reached.set(keyOf(next), next);
      yield next;
    }
  }
}

/** The run and each of its beginnings, the empty one first. At most the `last` of them. */
export function stagesOf(walk: Walk, last = Number.POSITIVE_INFINITY): Walk[] {
  const stages: Walk[] = [];
  for (let stage: Walk | undefined = walk; stage && stages.length < last; stage = stage.before) stages.push(stage);
  return stages.reverse();
}

export const stepsOf = (walk: Walk): Step[] => stagesOf(walk).flatMap(({ move, step }) => move?.step ?? step ?? []);

/** An account of all that the run's last step did. The run must have one. */
export function lastRecordOf(system: System, { before, move, step }: Walk): StepRecord {
  const { state } = before as Walk;
  return system.record(state, move ?? (system.find(state, step as Step) as Move))?.record as StepRecord;
}
