import type { StateWatch } from '../system/judge.ts';
import type { Stepper } from '../system/stepper.ts';
import type { Move, State, System } from '../system/system.ts';
import { ENTRY, type Menu, menusOf } from './menu.ts';
import type { Store } from './store.ts';

/** Sees each step while the stepper still holds its result and its signals. */
export interface Visitor {
  /** `leads` is whether the result is a state to store. */
  step(move: Move, leads: boolean): void;
}

/** Thrown when a reduction finds that what it assumed is false. The search starts again. */
export class Reconsider extends Error {}

/**
 * The graph that the search walks. This one is the whole state space; a reduction overrides parts of it,
 * and then a stored state stands for many.
 */
export class Space {
  readonly system: System;
  readonly menus: readonly Menu[];
  protected readonly stepper: Stepper;
  /** Whether the last expansion met a step, other than a fault, that changes the state. */
  protected lively = false;

  constructor(system: System) {
    this.system = system;
    this.menus = menusOf(system);
    this.stepper = system.stepper;
  }

  /** Takes every step from the state in the stepper, and leaves that state there. */
  expand(visitor: Visitor): void {
    const { menus, stepper, system } = this;
    const { vector } = stepper;
    let lively = false;
    for (let index = 0; index < menus.length; index++) {
      const menu = menus[index];
      const { slot, budgetSlot, moves } = menu;
      if (!system.affords(vector, budgetSlot)) continue;
      const start = menu.listAt(vector[slot]);
      const list = menu.lists.items;
      for (let at = start + 1, end = list[start]; at < end; at += ENTRY) {
        if (stepper.perform(slot, list[at + 1], list[at + 2], budgetSlot)) {
          const move = moves[list[at]];
          const changed = stepper.changed();
          move.source.fired = true;
          if (changed && move.source.role !== 'fault') lively = true;
          if (changed || stepper.signals.length > 0) visitor.step(move, changed);
        }
        stepper.undo();
      }
    }
    this.lively = lively;
  }

  /** Stores the result of the step being visited. */
  keep(store: Store, parent: number): void {
    const { vector, written, writes } = this.stepper;
    store.offerChanges(vector, parent, written, writes);
  }

  /** The stored state that stands for this one. */
  representative(state: State): State {
    return state;
  }

  /** After `expand`: a state, among those that the expanded one stands for, in which the watch finds what it seeks. */
  seek({ predicate, sought }: StateWatch): State | undefined {
    return predicate.test(this.stepper.vector) === sought ? this.stepper.vector.slice() : undefined;
  }

  /** After `expand`: likewise, a deadlock. */
  deadlock(): State | undefined {
    const { vector } = this.stepper;
    return this.lively || this.system.waiting(vector).length === 0 ? undefined : vector.slice();
  }

  /** The state from which the step being visited starts, or in which a model has just thrown. */
  origin(expanded: State): State {
    return expanded;
  }

  /** The steps from an expanded state to one that it stands for. */
  drift(_expanded: State, _target: State): Move[] {
    return [];
  }

  /** Throws Reconsider unless all that the search has seen bears the reduction out. */
  audit(): void {}
}
