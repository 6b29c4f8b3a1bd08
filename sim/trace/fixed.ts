// A scenario that is kept as fixed: its steps once broke a property, and nothing on or near them may break it now.
import { isStill } from '../kernel/deadlock.ts';
import type { Judge } from '../kernel/judge.ts';
import { count } from '../model/printable.ts';
import type { Step } from '../model/scenario.ts';
import { LooseFollower } from './loosely.ts';
import { offered } from './match.ts';
import { isOwed, play } from './play.ts';
import { firstWalk, spread, stagesOf, stepsOf, type Walk, walksOn } from './walk.ts';

/** For each of three searches. They are counted, not timed, so that every machine gives the same result. */
const SEARCHED_STATES = 1500;
/** How many ways to follow the schedule are run out, and for how many steps or rounds of its loop. */
const RUN_OUT = { attempts: 4, steps: 500, rounds: 8 };

interface Run {
  readonly steps: readonly Step[];
  readonly loop?: number;
}

export interface Probed extends Run {
  /** How many of the scenario's steps the model still takes. The run breaks a property, or else takes those. */
  readonly followed: number;
  readonly states: number;
  /** Why the search shows nothing either way. */
  readonly doubt?: string;
}

class Probe {
  states = 0;
  doubt: string | undefined;
  private readonly judge: Judge;

  constructor(judge: Judge) {
    this.judge = judge;
  }

  /** Breadth first: on from the ends, by any step and then only by those that are bound to happen; and off the way. */
  nearby(ends: readonly Walk[]): Run | undefined {
    const any = (): boolean => true;
    const searches = [
      [ends, any],
      [ends, isOwed],
      [stagesOf(ends[0]).reverse(), any],
    ] as const;
    for (const [roots, wanted] of searches) {
      for (const walk of spread(this.judge, roots, wanted, SEARCHED_STATES)) {
        this.states++;
        const found = this.breaking(walk);
        if (found) return found;
      }
    }
    return undefined;
  }

  /** Goes round the old loop until a state recurs. */
  roundAgain(follower: LooseFollower, from: Walk, loop: number): Run | undefined {
    const rounds = new Map<string, Walk>();
    for (let walk = from; rounds.size < RUN_OUT.rounds; [{ walk }] = follower.follow(walk, loop)) {
      const earlier = rounds.get(walk.state.join());
      if (earlier || walk.broken) return this.breaking(walk, earlier?.length);
      rounds.set(walk.state.join(), walk);
    }
    return undefined;
  }

  /** Always takes the step that has been owed for longest, until the run rests or repeats. */
  runOut(from: Walk): Run | undefined {
    const { judge } = this;
    const seen = new Map<string, Walk>();
    let [walk, waiting] = [from, [] as string[]];
    while (seen.size < RUN_OUT.steps) {
      const { state } = walk;
      const moves = offered(judge.system, state, isOwed).filter((move) => judge.system.take(state, move)?.changed);
      const duties = moves.map(({ duty }) => duty);
      waiting = [...new Set([...waiting.filter((duty) => duties.includes(duty)), ...duties])];
      const key = `${state} ${waiting}`;
      if (seen.has(key) || walk.broken || moves.length === 0) return this.breaking(walk, seen.get(key)?.length);
      if (judge.boundaryOf(judge.sceneOf(state)) !== undefined) return undefined;
      seen.set(key, walk);
      [walk] = walksOn(judge, walk, [moves[duties.indexOf(waiting.shift() as string)]]);
    }
    const [unmet] = this.unmet(walk, from.length);
    if (unmet) this.doubt = `${unmet.property.name} is still owed ${count(RUN_OUT.steps, 'step')} after the last one.`;
    return this.breaking(walk);
  }

  private unmet(walk: Walk, loop: number): ReturnType<Judge['unmet']> {
    const { judge } = this;
    return judge.promised.length === 0
      ? []
      : judge.unmet(
          stagesOf(walk).map(({ state }) => state),
          loop,
        );
  }

  /** The run, if it breaks an invariant; or if it breaks liveness by resting, or by repeating from `loop` on. */
  private breaking(walk: Walk, loop = walk.length): Run | undefined {
    const { judge } = this;
    if (walk.broken) return { steps: stepsOf(walk.broken.walk) };
    if (judge.system.isCut(walk.state)) this.doubt ??= judge.system.cutShort();
    if (this.unmet(walk, loop).length === 0) return undefined;
    if (loop === walk.length && !isStill(judge.system, walk.state, isOwed)) return undefined;
    const steps = stepsOf(walk);
    return play(judge, steps, loop).violations.length > 0 ? { steps, loop } : undefined;
  }
}

/** Looks for a run on or near the steps that breaks one of the judge's properties. */
export function probeFixed(judge: Judge, steps: readonly Step[], loop: number | undefined): Probed {
  if (judge.promised.length > 0) {
    const { violations, refused, flaw } = play(judge, steps, loop);
    if (violations.length > 0 && !refused && !flaw) return { steps, loop, followed: steps.length, states: 0 };
  }
  const follower = new LooseFollower(judge, steps);
  const attempts = follower.follow(firstWalk(judge));
  const ends = attempts.map(({ walk }) => walk);
  const probe = new Probe(judge);
  let found = probe.nearby(ends);
  for (const end of ends.slice(0, RUN_OUT.attempts)) {
    if (loop !== undefined) found ??= probe.roundAgain(follower, end, loop);
    found ??= probe.runOut(end);
  }
  const { states, doubt } = probe;
  return { ...(found ?? { steps: stepsOf(ends[0]) }), followed: attempts[0].followed, states, doubt };
}
