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

/** No reduction. A successor differs from its parent in a few slots, so only those are packed again. */
export class FullSpace extends Space {
  private readonly paired: PairedSteps = new PairedSteps();

  override open(store: Store, index: number): void {
    if (index === 0) super.open(store, index);
    else store.openAfter(index, this.stepper.vector);
  }

  /** An edge's result differs from its node by an XOR, and so does the packed state, field by field. */
  protected override visitEdge(graph: LocalGraph, node: number, edge: number, visitor: Visitor, store?: Store): void {
    const nodes = graph.nodes.items;
    const flags = nodes[edge + FLAGS];
    if (store && (flags & CONFINED) !== 0) {
      store.offerFlipped(
        graph.slot,
        nodes[node] ^ nodes[edge + NEXT_ACTOR],
        nodes[node + 1] ^ nodes[edge + NEXT_INBOX],
      );
      this.noteChange(flags);
    } else if (store && (flags & PAIRED) !== 0) this.visitPaired(graph, edge, visitor, store);
    else super.visitEdge(graph, node, edge, visitor);
  }

  override keep(store: Store): void {
    const { vector, written, writes } = this.stepper;
    store.offerChanges(vector, written, writes);
  }

  private noteChange(flags: number): void {
    if ((flags & FAULT) === 0) this.lively = true;
    if ((flags & PROGRESS) !== 0) this.progresses = true;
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
