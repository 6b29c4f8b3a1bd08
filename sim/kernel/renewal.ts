// A System remembers every local state that it has met, and only dropping it frees them. A job that never looks back,
// such as following a long log, goes on in a new System, and takes along the few states that it still needs.
import type { State } from './slots.ts';
import { System } from './system.ts';

export interface Renewal {
  readonly system: System;
  /** A state of the old system, as the new one numbers it. */
  carry(state: State): State;
}

/** The two share their behaviours, so a local state of one is one of the other. Make no more use of the old system. */
export function renew(old: System): Renewal {
  const system = new System(old.parts, old.mergesRepresentations, old.representations.constantList);
  const carried = (local: number, slot: number): number => {
    const [from, to] = [old.components[slot], system.components[slot]];
    // The slots after the components count what has been spent of each budget.
    if (!from) return local;
    return local === from.unstarted ? to.unstarted : to.numberOf(from.locals[local]);
  };
  return { system, carry: (state) => state.map(carried) };
}
