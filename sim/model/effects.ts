import { refuseSurplus } from './errors.ts';
import type { AnyEvent, Typed } from './machine.ts';

/** What a machine asks of the scheduler. Pass one to xstate's `emit`. */
export type Effect =
  | { type: 'weft.send'; to: readonly string[]; message: AnyEvent }
  | { type: 'weft.call'; to: string; event: AnyEvent }
  | { type: 'weft.reply'; event: AnyEvent }
  | { type: 'weft.signal'; name: string; value: number | string }
  | { type: 'weft.loseInbox' };

/** Hands a message to the network. Its delivery is a later step. */
export function send<TMessage extends Typed>(
  to: string | readonly string[],
  message: TMessage,
  ...surplus: []
): Effect {
  refuseSurplus('send', surplus);
  return { type: 'weft.send', to: typeof to === 'string' ? [to] : to, message };
}

/** Runs `event` on another actor within this step. The step is not enabled while the callee has no transition for it. */
export function call<TEvent extends Typed>(to: string, event: TEvent): Effect {
  return { type: 'weft.call', to, event };
}

/** Answers the call being handled. The caller handles `event` within the same step. */
export function reply<TEvent extends Typed>(event: TEvent): Effect {
  return { type: 'weft.reply', event };
}

/**
 * Says that something happened, without adding to the state. `never` and `happens` watch signals,
 * and simulation totals them. A string is an explanation, and counts as 1.
 */
export function signal(name: string, value: number | string = 1): Effect {
  return { type: 'weft.signal', name, value };
}

/** Loses every message on its way to this actor, as a crash does. */
export function loseInbox(): Effect {
  return { type: 'weft.loseInbox' };
}
