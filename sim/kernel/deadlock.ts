import { isWeftError } from '../model/errors.ts';
import type { Action } from './actions.ts';
import { type State, slotOfActor } from './slots.ts';
import type { System } from './system.ts';
import { waitingIn } from './waiting.ts';

/** How many states are tried beyond a spent budget. */
const LOOKAHEAD = 2000;

const noFault = ({ role }: Action): boolean => role !== 'fault';

/** Whether `wanted` steps can change nothing but representations and bookkeeping, however many are taken. */
export function isStill(system: System, start: State, wanted: (action: Action) => boolean): boolean {
  const states = new Map([[start.join(), start]]);
  for (const state of states.values()) {
    for (const action of system.actionsIn(state).filter(wanted)) {
      for (const move of action.movesIn(state)) {
        const taken = system.take(state, move);
        if (!taken?.changed) continue;
        if (!system.alike(start, taken.state)) return false;
        states.set(taken.state.join(), taken.state);
      }
    }
  }
  return true;
}

/** An actor or a child that waits, and whether it is still where it was in another local state of its slot. */
interface Waiter {
  readonly slot: number;
  stays(local: number): boolean;
}

function waitersIn({ actors, values }: System, state: State): Waiter[] {
  return actors.flatMap((actor, at) => {
    const slot = slotOfActor(at);
    const partOf = (id: string, local: number): unknown =>
      values.intern([actor.behaviour.waitingChildren?.(actor.locals[local]).get(id)], id);
    return waitingIn(actor, state[slot]).map((id) => ({
      slot,
      stays: (local) =>
        id === actor.id ? actor.alike(state[slot], local) : partOf(id, state[slot]) === partOf(id, local),
    }));
  });
}

/** Whether every waiting actor could move on if the budgets were larger. One that could not is really stuck. */
export function waitsForBudget(system: System, stuck: State): boolean {
  const { components, actions } = system;
  const usable = actions.filter(noFault);
  const spent = (action: Action): boolean => !system.affords(stuck, action.budgetSlot);
  if (!usable.some((action) => spent(action) && action.possible(stuck[action.slot]))) return false;
  let waiting = waitersIn(system, stuck);
  const states = new Map([[stuck.join(), stuck]]);
  for (const state of states.values()) {
    if (states.size > LOOKAHEAD) break;
    for (const action of usable) {
      const nexts = beyondScope(system, state, action);
      if (!nexts) waiting = waiting.filter(({ slot }) => slot !== action.slot);
      for (const next of nexts ?? []) {
        const { length } = components;
        next.set(stuck.subarray(length), length);
        waiting = waiting.filter(({ slot, stays }) => stays(next[slot]));
        states.set(next.join(), next);
      }
      if (waiting.length === 0) return true;
    }
  }
  return false;
}

/** Undefined if the actor throws, which is not standing still. A model need not cope with what its budgets rule out. */
function beyondScope(system: System, state: State, action: Action): State[] | undefined {
  try {
    return action.movesIn(state).flatMap((move) => system.take(state, move)?.state ?? []);
  } catch (error) {
    if (isWeftError(error)) return undefined;
    throw error;
  }
}

export const isStuck = (system: System, state: State): boolean =>
  system.waiting(state).length > 0 && isStill(system, state, noFault);
