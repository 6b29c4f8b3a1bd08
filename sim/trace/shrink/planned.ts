// The shrinker's policy. It follows a plan from which steps have been removed, and skips those that no longer apply.
import type { Move } from '../../kernel/actions.ts';
import type { SeededRandom } from '../../kernel/seeded-random.ts';
import type { State } from '../../kernel/slots.ts';
import type { System } from '../../kernel/system.ts';
import type { Configuration } from '../../model/configure.ts';
import type { Message } from '../../model/model.ts';
import type { Step } from '../../model/scenario.ts';
import { extend, firstWalk, follow, lastRecordOf, stepsOf, type Walk } from '../follower.ts';
import { isOwed } from '../lasso.ts';
import { isNamed, offered } from '../match.ts';
import { likeness } from '../part.ts';
import { runOn } from '../play.ts';
import { keyOf, namesOf, type Origin, originsOf, type Plan, type PlannedStep, rename } from './plan.ts';

export interface Schedule {
  readonly steps: readonly Step[];
  readonly loop?: number;
  /** How many of the steps are the plan's. The others bring it to rest. */
  readonly followed: number;
}

export interface Manner {
  /** Takes the steps as they are written, with no renaming. */
  readonly verbatim?: boolean;
  /** Gives other data, like the old, to a choice that is no longer enabled. */
  readonly mend?: SeededRandom;
}

export function movesOf(system: System, state: State, step: Step): readonly Move[] {
  return offered(system, state, (action) => isNamed(action, step));
}

/** An edit goes with its deliveries, and a proposal with its replies. The result always replays. */
export function followPlan(configuration: Configuration, system: System, plan: Plan, manner: Manner): Schedule {
  // Whether a candidate still fails is for the caller to say, who may be a user's own fast-check property.
  const unjudged = { system, observe: () => [] };
  const names = new Map<string, string>();
  const messages = new Map<string, Message>();
  /** Messages that their step did not send before: an answer may now be set off by another step. */
  const strays: Message[] = [];
  let loopStart = 0;

  function messageFor(origin: Origin): Message | undefined {
    const key = keyOf(origin);
    if (!messages.has(key)) {
      const stray = strays.findIndex(({ to, message }) => to === origin.to && message.type === origin.type);
      if (stray >= 0) messages.set(key, strays.splice(stray, 1)[0]);
    }
    return messages.get(key);
  }

  function moveFor(state: State, { step, carries }: PlannedStep): Move | undefined {
    if (manner.verbatim) return system.find(state, step);
    if (carries) {
      const wanted = messageFor(carries);
      if (!wanted) return undefined;
      return movesOf(system, state, step).find(
        ({ envelope }) => envelope?.message === wanted.message && envelope.from === wanted.from,
      );
    }
    const renamed = step.with ? { ...step, with: rename(step.with, names) } : step;
    const move = system.find(state, renamed);
    if (!manner.mend || (move && system.take(state, move))) return move;
    const moves = movesOf(system, state, step);
    const scores = moves.map((other) => likeness(renamed.with, other.step.with));
    const best = scores.reduce((most, score) => Math.max(most, score), 0);
    return moves[manner.mend.weighted(scores.map((score) => Number(score === best)))];
  }

  function match(walk: Walk, entry: PlannedStep): Walk[] {
    const [next] = extend(unjudged, walk, moveFor(walk.state, entry));
    if (!next) return [walk];
    if (typeof plan.loop === 'number' && entry.frame <= plan.loop) loopStart = next.length;
    if (manner.verbatim) return [next];
    const record = lastRecordOf(system, next);
    for (const [index, name] of namesOf(configuration, record).slice(0, entry.names.length).entries()) {
      names.set(entry.names[index], name);
    }
    const expected = entry.sends.map(keyOf);
    for (const [index, origin] of originsOf(entry.frame, record.sent).entries()) {
      if (expected.includes(keyOf(origin))) messages.set(keyOf(origin), record.sent[index]);
      else strays.push(record.sent[index]);
    }
    return [next];
  }

  const [end] = follow({ match }, firstWalk(unjudged), plan.entries).walks;
  const followed = end.length;
  if (plan.loop !== 'rest')
    return { steps: stepsOf(end), followed, loop: plan.loop === undefined ? undefined : loopStart };
  // A run that ended at rest must end at rest again, although other things are now left to do.
  const steps = stepsOf(runOn(unjudged, end, isOwed, plan.entries.length + 1));
  return { steps, followed, loop: steps.length };
}
