import { ABSENT } from '../kernel/tables.ts';
import { PairedSteps } from './paired-steps.ts';
import {
  CONFINED,
  EDGE,
  END,
  FAULT,
  FLAGS,
  HEADER,
  MOVE,
  NEXT_ACTOR,
  NEXT_INBOX,
  PAIRED,
  PARTNER_SHIFT,
  type Process,
} from './process.ts';
import { Space, type Visitor } from './space.ts';
import type { Store } from './store.ts';

/** No reduction. A successor differs from its parent in a few slots, so only those are packed again. */
export class FullSpace extends Space {
  private readonly paired: PairedSteps = new PairedSteps();

  override open(store: Store, index: number): void {
    if (index === 0) super.open(store, index);
    else store.openAfter(index, this.stepper.vector);
  }

  override explore(visitor: Visitor, store: Store): void {
    const { processes } = this;
    this.lively = false;
    for (let index = 0; index < processes.length; index++) {
      const process = processes[index];
      const node = process.current();
      const nodes = process.nodes.items;
      for (let at = node + HEADER, end = nodes[node + END]; at < end; at += EDGE) {
        const flags = nodes[at + FLAGS];
        if ((flags & PAIRED) !== 0) {
          this.explorePaired(process, at, visitor, store);
        } else if ((flags & CONFINED) === 0) {
          this.conclude(process.moves[nodes[at + MOVE]], this.follow(process, at), visitor);
        } else {
          store.offerFlipped(
            process.slot,
            nodes[node] ^ nodes[at + NEXT_ACTOR],
            nodes[node + 1] ^ nodes[at + NEXT_INBOX],
          );
          if ((flags & FAULT) === 0) this.lively = true;
        }
      }
      if (process.budgeted.length > 0) this.spend(process, visitor);
    }
  }

  override keep(store: Store): void {
    const { vector, written, writes } = this.stepper;
    store.offerChanges(vector, written, writes);
  }

  private explorePaired(process: Process, edge: number, visitor: Visitor, store: Store): void {
    const { stepper, paired } = this;
    const { vector } = stepper;
    const { rows } = paired;
    const { slot } = process;
    const flags = process.nodes.items[edge + FLAGS];
    const partner = flags >> PARTNER_SHIFT;
    const local = vector[partner];
    const known = paired.find(slot, edge, local);
    if (known !== ABSENT) {
      store.offerFlippedWith(slot, rows[known], rows[known + 1], partner, rows[known + 2]);
      if ((flags & FAULT) === 0) this.lively = true;
      return;
    }
    const actor = vector[slot];
    const inbox = vector[slot + 1];
    const taken = this.follow(process, edge);
    // From another of its states, the partner may signal, or go on to a third slot.
    if (taken && stepper.partner === partner && stepper.signals.length === 0 && stepper.changed()) {
      const at = paired.claim(slot, edge, local);
      rows[at] = actor ^ vector[slot];
      rows[at + 1] = inbox ^ vector[slot + 1];
      rows[at + 2] = local ^ vector[partner];
    }
    this.conclude(process.moves[process.nodes.items[edge + MOVE]], taken, visitor);
  }
}
