import { actorAt } from '../../kernel/slots.ts';
import { NO_SLOT, SEVERAL_SLOTS } from '../../kernel/stepper.ts';
import { ABSENT } from '../../kernel/tables.ts';
import { PairedSteps } from './paired-steps.ts';
import {
  CONFINED,
  FAULT,
  FLAGS,
  type LocalGraph,
  MOVE,
  NEXT_ACTOR,
  NEXT_INBOX,
  PAIRED,
  PARTNER_SHIFT,
  PROGRESS,
} from './space/local-graph.ts';
import { Space, type Visitor } from './space/space.ts';
import type { Store } from './space/store.ts';

/** An actor in a set of them. Those beyond the width of the set are never in it. */
const bitOf = (actor: number): number => (actor < 31 ? 1 << actor : 0);

/**
 * No reduction. A successor differs from its parent in a few slots, so only those are packed again.
 *
 * Sleep sets (Godefroid, 1996) spare the store most of the states that it has already. The actors are expanded in order.
 * So if a step leaves an earlier actor and its inbox alone, that actor's confined steps commute with it, and have been
 * taken from the parent. What they lead to from the successor has then been offered by the other order, and they are
 * only counted. The states, their order and the transitions are the same as without.
 */
export class FullSpace extends Space {
  private readonly paired: PairedSteps = new PairedSteps();
  /** A constraint may keep the search from taking the other order. */
  private readonly maySleep: boolean = Object.keys(this.system.spec.constraints ?? {}).length === 0;
  /** The actors whose confined steps are asleep in the open state. */
  private asleep = 0;

  override open(store: Store, index: number): void {
    this.asleep = store.noteOf(index);
    // Liveness needs to know where each transition leads.
    if (!this.maySleep || store.targets) this.asleep = 0;
    if (index === 0) super.open(store, index);
    else store.openAfter(index, this.stepper.vector);
  }

  /** An edge's result differs from its node by an XOR, and so does the packed state, field by field. */
  protected override visitEdge(graph: LocalGraph, node: number, edge: number, visitor: Visitor, store?: Store): void {
    const nodes = graph.nodes.items;
    const flags = nodes[edge + FLAGS];
    if (store && (flags & CONFINED) !== 0) {
      const { slot } = graph;
      this.noteChange(flags);
      if ((this.asleep & bitOf(actorAt(slot))) !== 0) {
        store.offered++;
        return;
      }
      store.note = this.asleepAfter(actorAt(slot), NO_SLOT);
      store.offerFlipped(slot, nodes[node] ^ nodes[edge + NEXT_ACTOR], nodes[node + 1] ^ nodes[edge + NEXT_INBOX]);
    } else if (store && (flags & PAIRED) !== 0) this.visitPaired(graph, edge, visitor, store);
    else super.visitEdge(graph, node, edge, visitor);
  }

  override keep(store: Store): void {
    const { vector, written, writes, actor, partner } = this.stepper;
    store.note = this.asleepAfter(actor, partner);
    store.offerChanges(vector, written, writes);
  }

  private noteChange(flags: number): void {
    if ((flags & FAULT) === 0) this.lively = true;
    if ((flags & PROGRESS) !== 0) this.progresses = true;
  }

  /** `partner` is the slot that the step has read beyond its own actor's. */
  private asleepAfter(actor: number, partner: number): number {
    if (partner === SEVERAL_SLOTS) return 0;
    const touched = bitOf(actor) | (partner === NO_SLOT ? 0 : bitOf(actorAt(partner)));
    return (this.asleep | (bitOf(actor) - 1)) & ~touched;
  }

  private visitPaired(graph: LocalGraph, edge: number, visitor: Visitor, store: Store): void {
    const { stepper, paired } = this;
    const { vector } = stepper;
    const { rows } = paired;
    const { slot } = graph;
    const flags = graph.nodes.items[edge + FLAGS];
    const partner = flags >> PARTNER_SHIFT;
    const local = vector[partner];
    const known = paired.find(slot, edge, local);
    if (known !== ABSENT) {
      store.note = this.asleepAfter(actorAt(slot), partner);
      store.offerFlippedWith(slot, rows[known], rows[known + 1], partner, rows[known + 2]);
      this.noteChange(flags);
      return;
    }
    const actor = vector[slot];
    const inbox = vector[graph.inboxSlot];
    const taken = this.follow(graph, edge);
    // From another of its states, the partner may signal, or go on to a third slot.
    if (taken && stepper.partner === partner && stepper.signals.length === 0 && stepper.changed()) {
      const at = paired.claim(slot, edge, local);
      rows[at] = actor ^ vector[slot];
      rows[at + 1] = inbox ^ vector[graph.inboxSlot];
      rows[at + 2] = local ^ vector[partner];
    }
    this.conclude(graph.moves[graph.nodes.items[edge + MOVE]], taken, visitor);
  }
}
