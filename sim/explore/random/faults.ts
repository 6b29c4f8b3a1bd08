// Faults that are spread evenly over a run. If a fault competes with the other steps, it nearly always strikes early.
// So the run is first made without faults, to learn where each kind could strike. It is then made again from the same
// seed, which takes it the same way, and each kind strikes at one of those steps.
import type { SeededRandom } from '../../kernel/seeded-random.ts';
import type { ActionName } from '../../model/workload.ts';
import type { Run } from './run.ts';

type Weight = (action: ActionName) => number;

/** Some bugs need budgets to be left unspent. */
const LEFT_OUT = 0.15;

export const withoutFaults =
  (weight: Weight): Weight =>
  (action) =>
    action.role === 'fault' ? 0 : weight(action);

/** Notes, by kind of fault, the steps of a run at which one could have struck. */
export function noteChances(run: Run, weight: Weight): Map<string, number[]> {
  const chances = new Map<string, number[]>();
  const faults = run.system.actions.filter((action) => action.role === 'fault' && weight(action) > 0);
  run.beforeStep = () => {
    const { state, system, outcome } = run;
    for (const action of faults) {
      if (!system.affords(state, action.budgetSlot) || !action.possible(state[action.slot])) continue;
      const steps = chances.get(action.kind) ?? [];
      if (steps.at(-1) !== outcome.steps) steps.push(outcome.steps);
      chances.set(action.kind, steps);
    }
    return false;
  };
  return chances;
}

/** A fault leads the run another way, so each later one comes within `length` steps of it, as far as its budget goes. */
export function planFaults(
  run: Run,
  weight: Weight,
  chances: Map<string, number[]>,
  length: number,
  random: SeededRandom,
): void {
  const due = new Map<string, number>();
  for (const action of run.system.actions) {
    const { kind, role } = action;
    if (role !== 'fault' || due.has(kind) || weight(action) === 0) continue;
    // A kind that had no chance may get one after another fault.
    const step = random.pick(chances.get(kind) ?? [random.int(0, length)]);
    due.set(kind, random.chance(LEFT_OUT) ? Infinity : step);
  }
  run.beforeStep = () => {
    for (const [kind, step] of due) {
      const only: Weight = (action) => (action.role === 'fault' && action.kind === kind ? weight(action) : 0);
      if (step > run.outcome.steps || !run.takeAmong(only)) continue;
      due.set(kind, run.outcome.steps + random.int(0, length));
      return true;
    }
    return false;
  };
}
