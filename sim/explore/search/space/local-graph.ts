import type { Move } from '../../../kernel/actions.ts';
import type { State } from '../../../kernel/slots.ts';
import { actorAt, inboxOf } from '../../../kernel/slots.ts';
import { NO_BUDGET } from '../../../kernel/stepper.ts';
import type { System } from '../../../kernel/system.ts';
import { ABSENT, Ints, PairTable } from '../../../kernel/tables.ts';
import { type MoveTable, ROW } from './move-table.ts';

/** A node's fields, after its actor's and its inbox's local states. */
export const END = 2;
export const MARK = 3;
/** 1 if a step that changes nothing has been left out. */
export const STUTTERS = 4;
export const HEADER = 5;

/** An edge's fields. For a step that must be performed: its next local state and its outputs. */
export const FLAGS = 0;
export const MOVE = 1;
export const NEXT = 2;
export const OUTPUTS = 3;
/** For a CONFINED one: the actor's and the inbox's next local states. */
export const NEXT_ACTOR = 2;
export const NEXT_INBOX = 3;
export const EDGE = 4;

/** The step touches no more than its actor and inbox and emits no signal, so its whole result is in the edge. */
export const CONFINED = 1;
/** The step touches no more than its actor and inbox, but has signals. */
export const SIGNALLING = 2;
export const FAULT = 4;
export const PROGRESS = 8;
/** The step has been seen to touch just one slot outside its actor and inbox, which the bits from PARTNER_SHIFT on give. */
export const PAIRED = 16;
export const PARTNER_SHIFT = 5;

/**
 * An actor with its inbox; a node is a pair of their local states. It remembers what the step function made of
 * each unbudgeted move at each node, and so leaves out deferred deliveries and steps that change nothing.
 */
export class LocalGraph {
  readonly slot: number;
  readonly inboxSlot: number;
  readonly budgeted: readonly MoveTable[];
  readonly moves: Move[] = [];
  /** Each node's header, and then its edges. */
  readonly nodes: Ints = new Ints();
  private readonly system: System;
  private readonly everyStep: boolean;
  private readonly free: readonly MoveTable[];
  private readonly starts: PairTable = new PairTable();
  private readonly numbers: Map<Move, number> = new Map();
  private last: number = ABSENT;
  private lastActor: number = ABSENT;
  private lastInbox: number = ABSENT;

  constructor(system: System, slot: number, tables: readonly MoveTable[], everyStep: boolean) {
    this.everyStep = everyStep;
    const own = tables.filter((table) => actorAt(table.slot) === actorAt(slot));
    this.system = system;
    this.slot = slot;
    this.inboxSlot = inboxOf(slot);
    this.free = own.filter(({ budgetSlot }) => budgetSlot === NO_BUDGET);
    this.budgeted = own.filter(({ budgetSlot }) => budgetSlot !== NO_BUDGET);
  }

  /** Where the node that is in the stepper starts in `nodes`. */
  current(): number {
    const { vector } = this.system.stepper;
    const actor = vector[this.slot];
    const inbox = vector[this.inboxSlot];
    if (actor === this.lastActor && inbox === this.lastInbox) return this.last;
    const known = this.starts.get(actor, inbox);
    this.last = known === ABSENT ? this.compile(actor, inbox) : known;
    this.lastActor = actor;
    this.lastInbox = inbox;
    return this.last;
  }

  place(node: number, state: State): void {
    state[this.slot] = this.nodes.items[node];
    state[this.inboxSlot] = this.nodes.items[node + 1];
  }

  private compile(actor: number, inbox: number): number {
    const { stepper } = this.system;
    const { vector } = stepper;
    const edges: number[] = [];
    let stutters = 0;
    for (const table of this.free) {
      const start = table.listAt(vector[table.slot]);
      const list = table.lists.items;
      for (let at = start + 1; at < list[start]; at += ROW) {
        const move = table.moves[list[at]];
        const role = move.action.role === 'fault' ? FAULT : move.action.role === 'progress' ? PROGRESS : 0;
        const taken = stepper.execute(table.slot, list[at + 1], list[at + 2], NO_BUDGET);
        if (taken) move.action.fired = true;
        if (stepper.outward || (taken && (this.everyStep || stepper.signals.length > 0))) {
          const paired = stepper.partner < 0 ? 0 : PAIRED | (stepper.partner << PARTNER_SHIFT);
          edges.push(role | (stepper.outward ? paired : SIGNALLING), this.numberOf(move), list[at + 1], list[at + 2]);
        } else if (taken && stepper.changed()) {
          edges.push(role | CONFINED, this.numberOf(move), vector[this.slot], vector[this.inboxSlot]);
        } else if (taken) stutters = 1;
        stepper.undo();
      }
    }
    const node = this.nodes.length;
    for (const field of [actor, inbox, node + HEADER + edges.length, 0, stutters]) this.nodes.push(field);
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
