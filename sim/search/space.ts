import type { StateWatch } from '../kernel/judge.ts';
import { NO_BUDGET, type Stepper } from '../kernel/stepper.ts';
import type { Move, State, System } from '../kernel/system.ts';
import { ENTRY, type Menu, menusOf } from './menu.ts';
import { CONFINED, EDGE, END, FLAGS, HEADER, MOVE, NEXT, NEXT_ACTOR, NEXT_INBOX, OUTPUTS, Process } from './process.ts';
import type { Store } from './store.ts';

/** Sees each step while the stepper still holds its result and its signals. */
export interface Visitor {
  /** `leads` is whether the result is a state to store. */
  step(move: Move, leads: boolean): void;
}

/** Thrown when a reduction finds that what it assumed is false. The search starts again. */
export class Reconsider extends Error {}

/**
 * The graph that the search walks. As it stands, it is the whole state space. A reduction overrides parts of it,
 * and then a stored state stands for many.
 */
export abstract class Space {
  readonly system: System;
  readonly menus: readonly Menu[];
  protected readonly processes: readonly Process[];
  protected readonly stepper: Stepper;
  /** Whether the last expansion met a step, other than a fault, that changes the state. */
  protected lively = false;

  constructor(system: System) {
    this.system = system;
    this.menus = menusOf(system);
    this.processes = system.ids.map((_, actor) => new Process(system, actor * 2, this.menus));
    this.stepper = system.stepper;
  }

  /** Puts a stored state in the stepper. The search opens each in turn, from the first. */
  open(store: Store, index: number): void {
    store.open(index, this.stepper.vector);
  }

  /** Takes every step from the state in the stepper, and leaves that state there. */
  expand(visitor: Visitor): void {
    const { processes } = this;
    this.lively = false;
    for (let index = 0; index < processes.length; index++) {
      const process = processes[index];
      const node = process.current();
      const nodes = process.nodes.items;
      for (let at = node + HEADER, end = nodes[node + END]; at < end; at += EDGE) {
        this.conclude(process.moves[nodes[at + MOVE]], this.follow(process, at), visitor);
      }
      if (process.budgeted.length > 0) this.spend(process, visitor);
    }
  }

  /** As `expand`, for a visitor that would only store what has no signals. */
  explore(visitor: Visitor, _store: Store): void {
    this.expand(visitor);
  }

  /** Stores the result of the step being visited. */
  keep(store: Store): void {
    store.offer(this.representative(this.stepper.vector));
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

  /** Leaves the result of an edge in the stepper. False if it is blocked. */
  protected follow(process: Process, edge: number): boolean {
    const { stepper } = this;
    const nodes = process.nodes.items;
    if ((nodes[edge + FLAGS] & CONFINED) === 0) {
      const { slot } = process.moves[nodes[edge + MOVE]].source;
      return stepper.perform(slot, nodes[edge + NEXT], nodes[edge + OUTPUTS], NO_BUDGET);
    }
    stepper.write(process.slot, nodes[edge + NEXT_ACTOR]);
    stepper.write(process.slot + 1, nodes[edge + NEXT_INBOX]);
    return true;
  }

  /** Shows the step in the stepper to the visitor, and takes it back. */
  protected conclude(move: Move, taken: boolean, visitor: Visitor): void {
    const { stepper } = this;
    if (taken) {
      const { source } = move;
      const changed = stepper.changed();
      source.fired = true;
      if (changed && source.role !== 'fault') this.lively = true;
      visitor.step(move, changed);
    }
    stepper.undo();
  }

  /** Takes the process's budgeted steps. */
  protected spend({ budgeted }: Process, visitor: Visitor): void {
    const { stepper } = this;
    for (let index = 0; index < budgeted.length; index++) {
      const menu = budgeted[index];
      const { slot, budgetSlot } = menu;
      if (!this.system.affords(stepper.vector, budgetSlot)) continue;
      const start = menu.listAt(stepper.vector[slot]);
      const list = menu.lists.items;
      for (let at = start + 1, end = list[start]; at < end; at += ENTRY) {
        this.conclude(menu.moves[list[at]], stepper.perform(slot, list[at + 1], list[at + 2], budgetSlot), visitor);
      }
    }
  }
}
