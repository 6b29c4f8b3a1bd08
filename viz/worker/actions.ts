import type { Action, ActionName, Move, Step, Trace } from '../../sim/viewer.ts';
import { messageOf, sentenceOf, spellStep } from '../../sim/viewer.ts';
import { hasWords } from '../text.ts';

const LISTED = 40;

export interface Offer {
  readonly step: Step;
  readonly sentence: string;
  /** The step with all of its data. */
  readonly spelled: string;
  /** What the model throws if it is taken. */
  readonly problem?: string;
}

export interface ActionGroup extends ActionName {
  readonly actions: readonly Offer[];
  /** Whether more match than are listed. */
  readonly more: boolean;
  /** What the model throws when asked for the options. */
  readonly problem?: string;
}

/** The steps enabled in a frame that have all the words of `filter`, by actor and kind. */
export function actionsAt({ system, frames, configuration }: Trace, frame: number, filter: string): ActionGroup[] {
  const { vector } = frames[Math.min(frame, frames.length - 1)];

  function offerOf(move: Move): Offer | undefined {
    const [{ step }, spelled] = [move, spellStep(move.step)];
    try {
      const taken = system.record(vector, move);
      return taken && { step, spelled, sentence: sentenceOf(taken.record, configuration, system.network) };
    } catch (error) {
      return { step, spelled, sentence: spelled, problem: messageOf(error) };
    }
  }

  function offersOf(action: Action): Offer[] {
    const offers: Offer[] = [];
    for (const move of action.movesIn(vector)) {
      const offer = offerOf(move);
      if (offer && hasWords(`${action.actor} ${action.kind} ${offer.sentence}`, filter)) offers.push(offer);
      if (offers.length > LISTED) break;
    }
    return offers;
  }

  return system.actionsIn(vector).flatMap((action): ActionGroup[] => {
    const { actor, kind, role } = action;
    try {
      const offers = offersOf(action);
      return offers.length > 0
        ? [{ actor, kind, role, actions: offers.slice(0, LISTED), more: offers.length > LISTED }]
        : [];
    } catch (error) {
      return [{ actor, kind, role, actions: [], more: false, problem: messageOf(error) }];
    }
  });
}
