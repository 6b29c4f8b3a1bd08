import type { Trace } from '../../sim/kernel/trace.ts';
import type { Step } from '../../sim/model/scenario.ts';
import type { ActionKind } from '../../sim/model/workload.ts';
import { sentenceOf } from '../../sim/present/sentences.ts';

const LISTED = 40;

export interface ActionGroup extends ActionKind {
  readonly actions: readonly { readonly step: Step; readonly sentence: string }[];
  /** Whether more match than are listed. */
  readonly more: boolean;
}

/** The steps enabled in a frame whose sentences have all the words of `filter`, by actor and kind. */
export function actionsAt({ system, frames, configuration }: Trace, frame: number, filter: string): ActionGroup[] {
  const { vector } = frames[Math.min(frame, frames.length - 1)];
  const words = filter.toLowerCase().split(/\s+/);
  return system.actionsIn(vector).flatMap((action) => {
    const { actor, kind, role } = action;
    const actions: { step: Step; sentence: string }[] = [];
    for (const move of action.movesIn(vector)) {
      const taken = system.record(vector, move);
      if (!taken) continue;
      const sentence = sentenceOf(taken.record, configuration, system.network);
      const text = `${actor} ${kind} ${sentence}`.toLowerCase();
      if (words.every((word) => text.includes(word))) actions.push({ step: move.step, sentence });
      if (actions.length > LISTED) break;
    }
    return actions.length > 0
      ? [{ actor, kind, role, actions: actions.slice(0, LISTED), more: actions.length > LISTED }]
      : [];
  });
}
