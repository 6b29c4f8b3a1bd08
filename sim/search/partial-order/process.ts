import { isLasting } from '../../system/kinds.ts';
import { NO_BUDGET } from '../../system/stepper.ts';
import type { Move, System } from '../../system/system.ts';
import { ABSENT, Ints, PairTable } from '../../system/tables.ts';
import { ENTRY, type Menu } from '../menu.ts';

/** In place of the node that a private step leads to. */
export const PUBLIC = -1;
/** A menu's number, the entry's index in its lists, the node that it leads to or PUBLIC, and whether it signals. */
export const EDGE = 4;
/** Private steps may go on for ever. Beyond this many nodes, they are stored like public ones. */
const MAX_CLOSURE = 512;

/**
 * An actor with its inbox. A node is a pair of their local states.
 *
 * A step is private if it sends nothing, calls nobody, spends no budget and is no fault. Others can only add to the
 * inbox, which neither disables a private step nor changes its result, so it commutes with any later step of theirs.
 * That fails for an actor that others call, and then none of its steps is private.
 */
export class Process {
  readonly slot: number;
  readonly free: readonly Menu[];
  readonly budgeted: readonly Menu[];
  readonly actorLocals: Ints = new Ints();
  readonly inboxLocals: Ints = new Ints();
  /** Lists, each the index of its end and then its edges. */
  readonly edges: Ints = new Ints();
  /** The nodes that private steps reach from the state being expanded, its own first. */
  readonly closure: number[] = [];
  hasPrivateSteps = false;
  private readonly system: System;
  private readonly nodes: PairTable = new PairTable();
  private readonly starts: Ints = new Ints();
  private readonly marks: Ints = new Ints();
  private mark = 0;

  constructor(system: System, slot: number, menus: readonly Menu[]) {
    const own = menus.filter((menu) => menu.slot >> 1 === slot >> 1);
    this.system = system;
    this.slot = slot;
    this.free = own.filter(({ budgetSlot }) => budgetSlot === NO_BUDGET);
    this.budgeted = own.filter(({ budgetSlot }) => budgetSlot !== NO_BUDGET);
    this.edges.push(0);
  }

  nodeIn(state: Int32Array): number {
    const [actor, inbox] = [state[this.slot], state[this.slot + 1]];
    const known = this.nodes.get(actor, inbox);
    if (known !== ABSENT) return known;
    this.nodes.add(actor, inbox, this.actorLocals.length);
    this.actorLocals.push(actor);
    this.inboxLocals.push(inbox);
    return this.actorLocals.length - 1;
  }

  place(node: number, state: Int32Array): void {
    state[this.slot] = this.actorLocals.items[node];
    state[this.slot + 1] = this.inboxLocals.items[node];
  }

  startClosure(node: number): void {
    this.closure.length = 0;
    this.mark++;
    this.include(node);
  }

  /** False if the closure is full without it. */
  include(node: number): boolean {
    if (this.marks.get(node) === this.mark) return true;
    if (this.closure.length === MAX_CLOSURE) return false;
    this.marks.set(node, this.mark);
    this.closure.push(node);
    return true;
  }

  /** Where the node's unbudgeted steps start in `edges`. The node must be placed in the stepper. */
  edgesAt(node: number): number {
    return this.starts.get(node) || this.classify(node);
  }

  /** The private moves from one node of a closure to another. */
  route(from: number, to: number): Move[] {
    const routes = new Map<number, Move[]>([[from, []]]);
    const { items } = this.edges;
    for (const [node, moves] of routes) {
      if (node === to) return moves;
      const start = this.starts.get(node);
      for (let at = start + 1; at < items[start]; at += EDGE) {
        const menu = this.free[items[at]];
        if (items[at + 2] === PUBLIC || routes.has(items[at + 2])) continue;
        routes.set(items[at + 2], [...moves, menu.moves[menu.lists.items[items[at + 1]]]]);
      }
    }
    throw new Error('A node of a closure cannot be reached from its root.');
  }

  private mayBePrivate({ role, kind, source }: Move): boolean {
    const { network, outputs } = this.system;
    // Where messages last, a resend decides whether another actor's send changes the state, which deadlock depends on.
    const seenBySenders = source.slot !== this.slot && kind === 'resend' && isLasting(network);
    return role !== 'fault' && !seenBySenders && !outputs.called.has(this.slot);
  }

  private classify(node: number): number {
    const { stepper } = this.system;
    const found: number[] = [];
    this.free.forEach((menu, number) => {
      const start = menu.listAt(stepper.vector[menu.slot]);
      const list = menu.lists.items;
      for (let at = start + 1; at < list[start]; at += ENTRY) {
        const move = menu.moves[list[at]];
        const taken = stepper.perform(menu.slot, list[at + 1], list[at + 2], NO_BUDGET);
        if (taken) move.source.fired = true;
        const signals = stepper.signals.length > 0;
        if (stepper.outward || (taken && !this.mayBePrivate(move))) {
          found.push(number, at, PUBLIC, 0);
        } else if (taken && (signals || stepper.changed())) {
          found.push(number, at, this.nodeIn(stepper.vector), Number(signals));
          this.hasPrivateSteps = true;
        }
        stepper.undo();
      }
    });
    const start = this.edges.length;
    this.edges.push(start + 1 + found.length);
    for (const item of found) this.edges.push(item);
    this.starts.set(node, start);
    return start;
  }
}
