import type { Action, Move } from '../../../kernel/actions.ts';
import type { System } from '../../../kernel/system.ts';
import { ABSENT, Ints, PairTable } from '../../../kernel/tables.ts';
import type { Ledger } from './ledger.ts';
import { allows, type Part } from './part.ts';

/** A move's number, the next local state, and the outputs. */
export const ROW = 3;

/**
 * The moves that one component has a transition for, compiled once for each of its local states.
 * Each budget has its own table, so that the options of a spent budget are never worked out.
 */
export class MoveTable {
  readonly slot: number;
  readonly budgetSlot: number;
  readonly actions: readonly Action[];
  readonly moves: Move[] = [];
  /** Lists, each the index of its end and then its entries. The list at 1 is the empty one. */
  readonly lists: Ints = new Ints();
  /** By how much of the budget is spent, the table to use in place of this one, where a part allows only some moves. */
  readonly narrowed: (MoveTable | undefined)[] = [];
  private readonly starts: Ints = new Ints();
  /** (action, event) -> move. Two actions may share an event and differ in role, as a first and a later delivery do. */
  private readonly numbers: PairTable = new PairTable();
  private readonly system: System;
  private readonly clauses: Part;
  private readonly ledger: Ledger;

  constructor(system: System, actions: readonly Action[], ledger: Ledger, clauses: Part = []) {
    this.slot = actions[0].slot;
    this.budgetSlot = actions[0].budgetSlot;
    this.actions = actions;
    this.system = system;
    this.clauses = clauses;
    this.ledger = ledger;
    this.lists.set(1, 2);
  }

  /** Where the list of a local state starts in `lists`. */
  listAt(local: number): number {
    return this.starts.get(local) || this.compile(local);
  }

  private compile(local: number): number {
    const { system, lists } = this;
    const component = system.components[this.slot];
    const entries: number[] = [];
    for (const [index, action] of this.actions.entries()) {
      for (const move of action.movesAt(local)) {
        if (!allows(system, this.clauses, move, local, this.ledger)) continue;
        const at = component.react(local, move.eventId, 0);
        const { rows } = component.memo;
        if (rows[at] >= 0) entries.push(this.numberOf(index, move), rows[at], rows[at + 1]);
      }
    }
    const start = entries.length === 0 ? 1 : lists.length;
    if (entries.length > 0) lists.push(start + 1 + entries.length);
    for (const entry of entries) lists.push(entry);
    this.starts.set(local, start);
    return start;
  }

  private numberOf(action: number, move: Move): number {
    let number = this.numbers.get(action, move.eventId);
    if (number === ABSENT) {
      number = this.moves.push(move) - 1;
      this.numbers.add(action, move.eventId, number);
    }
    return number;
  }
}

export function tablesOf(system: System, part: Part, ledger: Ledger): MoveTable[] {
  return system.components.flatMap((_, slot) => {
    const own = system.actions.filter((action) => action.slot === slot);
    return [...new Set(own.map(({ budgetSlot }) => budgetSlot))].map((budgetSlot) => {
      const actions = own.filter((action) => action.budgetSlot === budgetSlot);
      const table = new MoveTable(system, actions, ledger);
      const clauses = part.filter(({ budget }) => system.budgetSlots.get(budget) === budgetSlot);
      for (const { spent } of clauses) {
        const alike = clauses.filter((clause) => clause.spent === spent);
        table.narrowed[spent] ??= new MoveTable(system, actions, ledger, alike);
      }
      return table;
    });
  });
}
