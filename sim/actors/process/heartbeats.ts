// When a timer may fire, given what the whole system is busy with. Timers that repeat would go on for ever, so their
// turns are counted: each may overtake other work `repeats` times, and is owed that many turns before the system rests.
import type { Activity } from '../../kernel/survey.ts';
import { awaitsTime, clientsMayStart, isBusy, isOwed, isUnderWay } from './activity.ts';
import { mustPrecede, type Timer } from './pending.ts';
import { boundOf, DEFAULT_REPEATS, type Hidden, type ProcessSpec, type ProcessState, type Turns } from './state.ts';

const NO_TURNS: Turns = { had: 0, overtaking: 0, awaited: 0 };

/** The timer's counts once it has fired. Undefined if it may not fire now. */
export function turnsAfter(state: ProcessState, spec: ProcessSpec, timer: Timer, all: Activity): Turns | undefined {
  const { context, hidden } = state;
  const { latencyMs = Infinity, repeats = DEFAULT_REPEATS } = spec;
  if (timer.delay >= latencyMs && isUnderWay(all)) return undefined;
  const before = hidden.turns?.[timer.chain ?? timer.id] ?? NO_TURNS;
  // The last turn that is owed comes when all else is done, so that a periodic flush sees the last change.
  const isCalm = !isBusy(all) && !awaitsTime(all);
  const had = Math.max(before.had, Math.min(before.had + 1, isCalm ? repeats : repeats - 1));
  const after = { ...before, had };
  const overtaking = { ...after, overtaking: before.overtaking + 1 };
  if (timer.chain === undefined) return isUnderWay(all) ? overtaking : after;
  if (hidden.isVerifying || clientsMayStart(all)) return undefined;

  const isHeldUp = (other: Timer): boolean =>
    mustPrecede(timer, other) && (other.chain === undefined || (isCalm && isOwed(state, spec, other)));
  if (context.timers.some(isHeldUp)) return after;
  if (isCalm) return isOwed(state, spec, timer) ? after : undefined;
  // It may be the sleep in a loop that ends. While an export only waits, the timer that is due first overtakes nothing.
  const isNext = awaitsTime(all) && !isUnderWay(all) && timer.due <= (all.due ?? Infinity);
  if (isNext && (before.awaited < boundOf(spec, 'timers') || !isBusy(all)))
    return { ...after, awaited: before.awaited + 1 };
  return before.overtaking < repeats ? overtaking : undefined;
}

/** After a fault, or new work, each repeating timer is owed its turns again. */
export function owedAgain({ turns, ...hidden }: Hidden): Hidden {
  const again = Object.entries(turns ?? {}).map(([chain, counts]) => [chain, { ...counts, had: 0 }]);
  return turns ? { ...hidden, turns: Object.fromEntries(again) } : hidden;
}
