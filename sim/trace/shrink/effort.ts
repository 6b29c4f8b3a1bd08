import type { System } from '../../kernel/system.ts';

/** A step copies the state and looks through the actions, which doubles its cost at about this many actions. */
const ACTIONS_A_STEP = 200;
/** What is not yet memoised costs far more than a step that is. */
const STEPS_A_MEMO = 8;

/** What so many memoised steps of this system cost, in steps of a small one. */
export function costOf(steps: number, system: System): number {
  return steps * (1 + system.actions.length / ACTIONS_A_STEP);
}

/** Counts work, as timing it would shrink differently on every machine. */
export class Effort {
  spent = 0;
  private readonly memoSizes = new WeakMap<System, number>();

  /** Counts the steps, and all that the system has memoised since it was last counted. */
  add(steps: number, system: System): void {
    const { memoSize } = system;
    this.spent += costOf(steps, system) + STEPS_A_MEMO * (memoSize - (this.memoSizes.get(system) ?? memoSize));
    this.memoSizes.set(system, memoSize);
  }
}
