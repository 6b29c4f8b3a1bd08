// A lasso is a run whose last steps repeat for ever. It shows a violation of liveness only if it is fair.
import type { Action } from '../kernel/actions.ts';
import { isStill } from '../kernel/deadlock.ts';
import type { State } from '../kernel/slots.ts';
import type { System } from '../kernel/system.ts';
import type { Step } from '../model/scenario.ts';

/** Whether fairness says that such a step is bound to happen. */
export const isOwed = ({ role }: Action): boolean => role === 'progress';

/** The fairness constraints that are enabled here: those with a progress step that changes more than bookkeeping. */
function constraintsAt(system: System, state: State): Set<string> {
  const moves = system.actionsIn(state).flatMap((action) => (isOwed(action) ? action.movesIn(state) : []));
  return new Set(
    moves
      .filter((move) => !system.alike(state, system.take(state, move)?.state ?? state))
      .map(({ fairness }) => fairness),
  );
}

/**
 * Why repeating `steps` from index `loop` on is not a fair run, if it is not. `states` has one more entry.
 * A round may end in another form than it began in. More are then taken, and added to `states`, until one recurs.
 */
export function lassoFlaw(system: System, states: State[], steps: readonly Step[], loop: number): string | undefined {
  if (loop > steps.length) return `The loop starts after step ${loop}, but there are only ${steps.length} steps.`;
  const unclosed = `The last step does not return to the state after step ${loop}.`;
  let state = states[steps.length];
  if (!system.alike(states[loop], state)) return unclosed;
  const neglected = constraintsAt(system, state);
  for (const starts = new Set<string>(); !starts.has(state.join()); ) {
    starts.add(state.join());
    for (const step of steps.slice(loop)) {
      const move = system.find(state, step);
      const taken = move && system.take(state, move);
      if (!taken) return unclosed;
      state = taken.state;
      states.push(state);
      const constraints = constraintsAt(system, state);
      for (const fairness of neglected) {
        if (fairness === move.fairness || taken.released.includes(fairness) || !constraints.has(fairness))
          neglected.delete(fairness);
      }
    }
    if (!system.alike(states[loop], state)) return unclosed;
  }
  const [fairness] = neglected;
  if (fairness) return `The loop is not fair: ${fairness} is enabled throughout and never taken.`;
  return loop < steps.length || isStill(system, state, isOwed) ? undefined : 'The last state is not at rest.';
}
