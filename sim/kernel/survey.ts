// Two effects for steps that concern the whole system, such as "fire this timer only if no message is under way".
// A survey tells its sender what all actors and inboxes are busy with, and an announcement reaches every actor that
// listens. Both happen within the step. They are for Weft's own actors, and no part of what a model may emit.
import type { AnyEvent } from '../model/state.ts';

/** A call or a message is under way. */
export const UNDER_WAY = 1;
/** The actor takes no message at present, so those in its inbox do not count as under way. */
export const NOT_RECEIVING = 2;
/** Behaviours give their own meanings to this flag and the higher ones. */
export const FIRST_OWN_FLAG = 4;

/** What one actor or inbox is busy with. That of a system has all their flags, and the earliest of their times. */
export interface Activity {
  readonly flags: number;
  /** When its next timer is due. */
  readonly due?: number;
}

export const NO_ACTIVITY: Activity = { flags: 0 };

export type SurveyEffect = { type: 'weft.survey' | 'weft.announce'; event: AnyEvent };

/** The sender gets `event` back, with the system's `activity` in it. If it does not take that, the step is not enabled. */
export const survey = (event: AnyEvent): SurveyEffect => ({ type: 'weft.survey', event });

/** Every actor that `listens` gets `event`, the sender too. One that has no use for it ignores it. */
export const announce = (event: AnyEvent): SurveyEffect => ({ type: 'weft.announce', event });

/** The kernel announces this at the end of each step that is one of the model's faults. */
export const FAULT = 'weft.fault';

/** `activityAt` is by slot, where each actor is followed by its inbox. */
export function activityOfAll(slots: number, activityAt: (slot: number) => Activity): Activity {
  let flags = 0;
  let due = Infinity;
  for (let slot = 0; slot < slots; slot += 2) {
    const own = activityAt(slot);
    flags |= own.flags & NOT_RECEIVING ? own.flags & ~NOT_RECEIVING : own.flags | activityAt(slot + 1).flags;
    due = Math.min(due, own.due ?? Infinity);
  }
  return due === Infinity ? { flags } : { flags, due };
}
