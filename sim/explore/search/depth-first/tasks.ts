// The steps from a state, by the task that each belongs to, in the order in which the plain schedule would take them.
import type { Move } from '../../../kernel/actions.ts';
import type { Task } from '../../../kernel/footprint.ts';
import { actorAt, inboxOf, type State, slotOfActor } from '../../../kernel/slots.ts';
import type { System } from '../../../kernel/system.ts';

/**
 * A task's number in the whole system. Those below the number of actors stand for the actors themselves, and the negative
 * ones for a kind of step that belongs to no task.
 */
export type Name = number;

export const nameOf = (system: System, actor: number, id: number): Name => (id + 1) * system.ids.length + actor;

export interface Offer {
  readonly move: Move;
  readonly task: Task | undefined;
}

/** The steps of one task that may be enabled. Only taking one tells, and that may run a program's code. */
export interface Group {
  readonly name: Name;
  readonly actor: number;
  /** That of its first step. */
  readonly rank: number;
  readonly isLast: boolean;
  readonly isFault: boolean;
  readonly offers: readonly Offer[];
}

/** A step that names no task, such as the delivery of a message, is taken at once. */
export const rankOf = ({ move, task }: Offer): number =>
  move.action.role === 'fault' ? Number.MAX_SAFE_INTEGER : (task?.rank ?? 0);

const inOrder = (one: Offer, other: Offer): number =>
  rankOf(one) - rankOf(other) || Number(one.task?.fuses !== undefined) - Number(other.task?.fuses !== undefined);

export class Tasks {
  private readonly system: System;
  /** By slot and local state. */
  private readonly known: (readonly Group[] | undefined)[][];
  /** By slot, the numbers of its actions. */
  private readonly actions: readonly (readonly number[])[];

  constructor(system: System) {
    const { components, actions } = system;
    this.system = system;
    this.known = components.map(() => []);
    this.actions = components.map((_, slot) => [...actions.keys()].filter((at) => actions[at].slot === slot));
  }

  /** The actor that ran last comes first, then the others in their order, and timers and faults come last. */
  in(state: State, last: number): Group[] {
    const count = this.system.ids.length;
    const [early, late, faults]: Group[][] = [[], [], []];
    for (let turn = 0; turn < count; turn++) {
      const slot = slotOfActor(turn === 0 ? Math.max(last, 0) : turn - Number(turn <= last));
      for (const one of [inboxOf(slot), slot]) {
        for (const group of this.at(one, state[one])) {
          if (!group.isFault) (group.isLast ? late : early).push(group);
          else if (group.offers.some(({ move }) => this.system.affords(state, move.action.budgetSlot)))
            faults.push(group);
        }
      }
    }
    late.sort((one, other) => one.rank - other.rank || one.actor - other.actor);
    return late.length + faults.length === 0 ? early : [...early, ...late, ...faults];
  }

  /** Whether a task still offers a step. */
  has(state: State, { name, offers }: Group): boolean {
    const { slot } = offers[0].move.action;
    return this.at(slot, state[slot]).some((group) => group.name === name);
  }

  private at(slot: number, local: number): readonly Group[] {
    const known = this.known[slot];
    while (known.length <= local) known.push(undefined);
    known[local] ??= this.list(slot, local);
    return known[local];
  }

  private list(slot: number, local: number): Group[] {
    const actor = actorAt(slot);
    const byName = new Map<Name, Offer[]>();
    for (const at of this.actions[slot]) {
      const action = this.system.actions[at];
      if (!action.possible(local)) continue;
      for (const move of action.movesAt(local)) {
        const task = action.rule.taskOf?.(move.data);
        const name = task ? nameOf(this.system, actor, task.id) : ~at;
        if (!byName.get(name)?.push({ move, task })) byName.set(name, [{ move, task }]);
      }
    }
    const groups = [...byName].map(([name, offers]): Group => {
      const [first] = offers.sort(inOrder);
      const isFault = first.move.action.role === 'fault';
      return { name, actor, rank: rankOf(first), isLast: first.task?.isLast === true, isFault, offers };
    });
    return groups.sort((one, other) => one.rank - other.rank);
  }
}
