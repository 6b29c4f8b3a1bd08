// The policy of a kept regression, whose model has changed since its steps were written. Where a step is no longer
// enabled, it tries what comes nearest. Whatever it tries is a real run, so trying more is never wrong.
import type { Action, Move } from '../kernel/actions.ts';
import type { Judge } from '../kernel/judge.ts';
import type { State } from '../kernel/slots.ts';
import type { Step } from '../model/scenario.ts';
import { extend, isBroken, type Policy, spread, type Walk } from './follower.ts';
import { isOwed } from './lasso.ts';
import { isNamed, movesMeant, offered, wholeData } from './match.ts';
import { likeness } from './part.ts';

/** The ways to follow a schedule that are kept at once, and the steps that are tried in place of one. */
const WIDTH = { attempts: 24, standIns: 8 };
/** The states that are searched for a way to a step that is not enabled yet. */
const DETOUR_STATES = 40;
/** After so many steps that could not be taken as written, only the best attempt goes on. */
const PATIENCE = 500;

export interface Attempt extends Walk {
  /** How many of the schedule's steps it has taken, be it with other data. */
  readonly followed: number;
}

/** The roots, and up to `limit` more runs that `wanted` steps lead to within the model's constraints. */
export function* nearby(
  judge: Judge,
  roots: readonly Walk[],
  wanted: (action: Action) => boolean,
  limit: number,
): Generator<Walk> {
  const movesIn = (state: State): Move[] =>
    judge.boundaryOf(judge.sceneOf(state)) === undefined ? offered(judge.system, state, wanted) : [];
  const known = new Set(roots);
  let left = limit;
  for (const walk of spread(judge, roots, movesIn)) {
    if (!known.has(walk) && left-- === 0) return;
    yield walk;
  }
}

/** The schedule is in the model's letter case. An attempt that breaks a property is the best, and goes no further. */
export function loosely(judge: Judge, schedule: readonly Step[]): Policy<Step, Attempt> {
  const { system } = judge;
  const exists = (step: Step): boolean => system.actions.some((action) => isNamed(action, step));
  let setbacks = 0;

  const asWritten = (walk: Walk, step: Step): Walk[] =>
    movesMeant(system, walk.state, step).flatMap((move) => extend(judge, walk, move));

  function mostAlike(walk: Walk, step: Step, moves: readonly Move[]): Walk[] {
    return moves
      .filter((move) => system.take(walk.state, move))
      .map((move) => ({ move, score: likeness(step.with, move.shown) + likeness(step.with, wholeData(move)) }))
      .sort((a, b) => b.score - a.score)
      .slice(0, WIDTH.standIns)
      .flatMap(({ move }) => extend(judge, walk, move));
  }

  /** A fix often changes what is sent, and seldom who sends it. */
  function withOtherData(walk: Walk, step: Step): Walk[] {
    const moves = offered(system, walk.state, (action) => isNamed(action, step));
    const from = system.ids.find((id) => id === step.with?.from);
    const hasSender = ({ envelope }: Move): boolean => !envelope || from === undefined || envelope.from === from;
    return mostAlike(walk, step, moves.filter(hasSender));
  }

  /** A fix may put steps of its own first, such as a handshake. */
  function afterDetour(from: Walk, step: Step): Walk[] {
    let standIns: Walk[] = [];
    for (const walk of nearby(judge, [from], isOwed, DETOUR_STATES)) {
      const written = isBroken(walk) ? [walk] : asWritten(walk, step);
      if (written.length > 0) return written;
      if (standIns.length === 0 && walk !== from) standIns = withOtherData(walk, step);
    }
    return standIns;
  }

  /** A renamed actor or action must not hide the old flaw. */
  function underOtherName(walk: Walk, step: Step): Walk[] {
    const kept = system.ids.includes(step.actor) ? { actor: step.actor } : { do: step.do };
    const isFree = (action: Action): boolean => isNamed(action, kept) && !schedule.some((one) => isNamed(action, one));
    return mostAlike(walk, step, offered(system, walk.state, isFree));
  }

  return {
    match(attempt, step) {
      const counted = (walks: readonly Walk[], gain: number): Attempt[] =>
        walks.map((walk) => ({ ...walk, followed: attempt.followed + gain }));
      if (isBroken(attempt)) return [attempt];
      const written = asWritten(attempt, step);
      if (written.length > 0) return counted(written, 1);
      const isPatient = ++setbacks < PATIENCE;
      const taken = [...withOtherData(attempt, step), ...(isPatient && exists(step) ? afterDetour(attempt, step) : [])];
      const renamed = isPatient && !exists(step) ? underOtherName(attempt, step) : [];
      return [...counted(taken, 1), attempt, ...counted(renamed, 0)];
    },
    order: (a, b) => Number(isBroken(b)) - Number(isBroken(a)) || b.followed - a.followed,
    prune: (attempts) => attempts.slice(0, setbacks < PATIENCE && !isBroken(attempts[0]) ? WIDTH.attempts : 1),
  };
}
