import { NO_BUDGET } from '../kernel/stepper.ts';
import type { Move, State, System } from '../kernel/system.ts';
import { ABSENT, Ints, PairTable } from '../kernel/tables.ts';
import { ENTRY, type Menu } from './menu.ts';

/** A node's fields, after its actor's and its inbox's local states. */
export const END = 2;
export const MARK = 3;
export const HEADER = 4;

/** An edge's fields. For a step that must be performed: its next local state and its outputs. */
export const FLAGS = 0;
export const MOVE = 1;
export const NEXT = 2;
export const OUTPUTS = 3;
/** For a CONFINED one: the actor's and the inbox's next local states. */
export const NEXT_ACTOR = 2;
export const NEXT_INBOX = 3;
export const EDGE = 4;

/** The step touches no more than its process and emits no signal, so its whole result is in the edge. */
export const CONFINED = 1;
/** The step touches no more than its process, but has signals. */
export const SIGNALLING = 2;
export const FAULT = 4;
/** The step has been seen to touch just one slot outside its process, which the bits from PARTNER_SHIFT on give. */
export const PAIRED = 8;
export const PARTNER_SHIFT = 4;

/**
 * An actor with its inbox; a node is a pair of their local states. It remembers what the step function made of
 * each unbudgeted move at each node, and so leaves out deferred deliveries and steps that change nothing.
 */
export class Process {
  readonly slot: number;
  readonly budgeted: readonly Menu[];
  readonly moves: Move[] = [];
  /** Each node's header, and then its edges. */
  readonly nodes: Ints = new Ints();
  private readonly system: System;
  private readonly free: readonly Menu[];
  private readonly starts: PairTable = new PairTable();
  private readonly numbers: Map<Move, number> = new Map();
  private last: number = ABSENT;
  private lastActor: number = ABSENT;
  private lastInbox: number = ABSENT;

  constructor(system: System, slot: number, menus: readonly Menu[]) {
    const own = menus.filter((menu) => menu.slot >> 1 === slot >> 1);
    this.system = system;
    this.slot = slot;
    this.free = own.filter(({ budgetSlot }) => budgetSlot === NO_BUDGET);
    this.budgeted = own.filter(({ budgetSlot }) => budgetSlot !== NO_BUDGET);
  }

  /** Where the node that is in the stepper starts in `nodes`. */
  current(): number {
    const { vector } = this.system.stepper;
    const actor = vector[this.slot];
    const inbox = vector[this.slot + 1];
    if (actor === this.lastActor && inbox === this.lastInbox) return this.last;
    const known = this.starts.get(actor, inbox);
    this.last = known === ABSENT ? this.compile(actor, inbox) : known;
    this.lastActor = actor;
    this.lastInbox = inbox;
    return this.last;
  }

  place(node: number, state: State): void {
    state[this.slot] = this.nodes.items[node];
    state[this.slot + 1] = this.nodes.items[node + 1];
  }

  private compile(actor: number, inbox: number): number {
    const { stepper } = this.system;
    const { vector } = stepper;
    const edges: number[] = [];
    for (const menu of this.free) {
      const start = menu.listAt(vector[menu.slot]);
      const list = menu.lists.items;
      for (let at = start + 1; at < list[start]; at += ENTRY) {
        const move = menu.moves[list[at]];
        const fault = move.role === 'fault' ? FAULT : 0;
        const taken = stepper.perform(menu.slot, list[at + 1], list[at + 2], NO_BUDGET);
        if (taken) move.source.fired = true;
        if (stepper.outward || (taken && stepper.signals.length > 0)) {
          const paired = stepper.partner < 0 ? 0 : PAIRED | (stepper.partner << PARTNER_SHIFT);
          edges.push(fault | (stepper.outward ? paired : SIGNALLING), this.numberOf(move), list[at + 1], list[at + 2]);
        } else if (taken && stepper.changed()) {
          edges.push(fault | CONFINED, this.numberOf(move), vector[this.slot], vector[this.slot + 1]);
        }
        stepper.undo();
      }
    }
    const node = this.nodes.length;
    for (const field of [actor, inbox, node + HEADER + edges.length, 0]) this.nodes.push(field);
    for (const field of edges) this.nodes.push(field);
    this.starts.add(actor, inbox, node);
    return node;
  }

  private numberOf(move: Move): number {
    let number = this.numbers.get(move);
    if (number === undefined) {
      number = this.moves.push(move) - 1;
      this.numbers.set(move, number);
    }
    return number;
  }
}
