import type { State } from '../../kernel/slots.ts';
import { stagesOf, type Walk } from '../../trace/follower.ts';

/** How many of a run's last steps a report tells as sentences. That takes the states around them. */
export const TOLD_STEPS = 12;

const FORGOTTEN: State = new Int32Array();

/**
 * Moves runs into a renewed system. Each keeps its latest states, and those that led to a violation. Of the rest only
 * the steps are left, as a move would keep the whole of the old system in memory.
 */
export function carryWalks(walks: readonly Walk[], carry: (state: State) => State): void {
  const ends = new Set(walks.flatMap((walk) => [walk, ...walk.violations.map((violation) => violation.walk)]));
  const kept = new Set([...ends].flatMap((end) => stagesOf(end, TOLD_STEPS + 1)));
  const done = new Set<Walk>();
  for (const end of ends) {
    for (
      let stage: Walk | undefined = end;
      stage && stage.state !== FORGOTTEN && !done.has(stage);
      stage = stage.before
    ) {
      done.add(stage);
      stage.step ??= stage.move?.step;
      stage.move = undefined;
      stage.state = kept.has(stage) ? carry(stage.state) : FORGOTTEN;
    }
  }
}
