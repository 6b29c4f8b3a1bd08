// A scenario that is kept as fixed: its steps once broke a property, and nothing on or near them may break it now.
import { isStill } from '../kernel/deadlock.ts';
import type { Finding, Judge } from '../kernel/judge.ts';
import { count } from '../model/printable.ts';
import type { Step } from '../model/scenario.ts';
import { extend, firstWalk, follow, isBroken, stagesOf, stepsOf, type Walk } from './follower.ts';
import { isOwed } from './lasso.ts';
import { type Attempt, loosely, nearby } from './loosely.ts';
import { inModelsCase, offered } from './match.ts';
import { concluded, play } from './play.ts';

/** For each of three searches. They are counted, not timed, so that every machine gives the same result. */
const SEARCHED_STATES = 1500;
/** How many ways to follow the schedule are run out, and for how many steps or rounds of its loop. */
const RUN_OUT = { attempts: 4, steps: 500, rounds: 8 };

/** A run to judge. If it has a `loop`, its steps from that index on repeat for ever. */
type Candidate = readonly [walk: Walk, loop?: number];

export interface Searched {
  /** A run that breaks a property or, if there is none, the one that follows the schedule best. */
  readonly steps: readonly Step[];
  readonly loop?: number;
  /** How many of the scenario's steps the model still takes. */
  readonly followed: number;
  readonly states: number;
  /** Why the search shows nothing either way. */
  readonly doubt?: string;
}

function unmet(judge: Judge, walk: Walk, loop: number): Finding[] {
  if (judge.promised.length === 0) return [];
  const states = stagesOf(walk).map(({ state }) => state);
  return judge.unmet(states, loop);
}

/** Goes round the old loop until a state recurs. */
function roundAgain(from: Attempt, round: (from: Attempt) => Attempt): Candidate[] {
  const rounds = new Map<string, Walk>();
  for (let walk = from; rounds.size < RUN_OUT.rounds; walk = round(walk)) {
    const earlier = rounds.get(walk.state.join());
    if (earlier || isBroken(walk)) return [[walk, earlier?.length]];
    rounds.set(walk.state.join(), walk);
  }
  return [];
}

/** Always takes the step that has been owed for longest, until the run rests or repeats, or the limit is reached. */
function runOut(judge: Judge, from: Walk): Candidate[] {
  const seen = new Map<string, Walk>();
  let [walk, waiting] = [from, [] as string[]];
  while (seen.size < RUN_OUT.steps) {
    const { state } = walk;
    const moves = offered(judge.system, state, isOwed).filter((move) => judge.system.take(state, move)?.changed);
    const constraints = moves.map(({ fairness }) => fairness);
    waiting = [...new Set([...waiting.filter((fairness) => constraints.includes(fairness)), ...constraints])];
    const key = `${state} ${waiting}`;
    if (seen.has(key) || isBroken(walk) || moves.length === 0) return [[walk, seen.get(key)?.length]];
    if (judge.boundaryOf(judge.sceneOf(state)) !== undefined) return [];
    seen.set(key, walk);
    [walk] = extend(judge, walk, moves[constraints.indexOf(waiting.shift() as string)]);
  }
  return [[walk]];
}

/** Looks for a run on or near the steps that breaks one of the judge's properties. */
export function searchNear(judge: Judge, written: readonly Step[], loop: number | undefined): Searched {
  const { system } = judge;
  const steps = written.map((step) => inModelsCase(system, step));
  if (judge.promised.length > 0) {
    const { violations, refused, flaw } = play(judge, steps, loop);
    if (violations.length > 0 && !refused && !flaw) return { steps, loop, followed: steps.length, states: 0 };
  }
  const policy = loosely(judge, steps);
  const ends = follow(policy, { ...firstWalk(judge), followed: 0 }, steps).walks;
  const [{ followed }] = ends;
  let states = 0;
  let doubt: string | undefined;

  function* candidates(): Generator<Candidate> {
    // On from the ends, by any step and then only by those that are bound to happen; and then off the way.
    const searches = [
      nearby(judge, ends, () => true, SEARCHED_STATES),
      nearby(judge, ends, isOwed, SEARCHED_STATES),
      nearby(judge, stagesOf(ends[0]).reverse(), () => true, SEARCHED_STATES),
    ];
    for (const search of searches) {
      for (const walk of search) {
        states++;
        yield [walk];
      }
    }
    for (const end of ends.slice(0, RUN_OUT.attempts)) {
      if (loop !== undefined) yield* roundAgain(end, (from) => follow(policy, from, steps.slice(loop)).walks[0]);
      for (const [walk, start] of runOut(judge, end)) {
        const [owed] = walk.length - end.length === RUN_OUT.steps ? unmet(judge, walk, end.length) : [];
        if (owed) doubt = `${owed.property.name} is still owed ${count(RUN_OUT.steps, 'step')} after the last one.`;
        yield [walk, start];
      }
    }
  }

  for (const [walk, start = walk.length] of candidates()) {
    if (isBroken(walk)) return { steps: stepsOf(walk.violations[0].walk), followed, states };
    if (system.isTruncated(walk.state)) doubt ??= system.whyTruncated();
    // Two quick tests come first, as most candidates are no lasso that misses a goal.
    if (unmet(judge, walk, start).length === 0) continue;
    if (start === walk.length && !isStill(system, walk.state, isOwed)) continue;
    if (concluded(judge, walk, start).violations.length > 0)
      return { steps: stepsOf(walk), loop: start, followed, states };
  }
  return { steps: stepsOf(ends[0]), followed, states, doubt };
}
