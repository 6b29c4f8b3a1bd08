import { CONFINED, EDGE, END, FAULT, FLAGS, HEADER, MOVE, NEXT_ACTOR, NEXT_INBOX } from './process.ts';
import { Space, type Visitor } from './space.ts';
import type { Store } from './store.ts';

/** No reduction. A successor differs from its parent in a few slots, so only those are packed again. */
export class FullSpace extends Space {
  override explore(visitor: Visitor, store: Store): void {
    const { processes } = this;
    this.lively = false;
    for (let index = 0; index < processes.length; index++) {
      const process = processes[index];
      const node = process.current();
      const nodes = process.nodes.items;
      for (let at = node + HEADER, end = nodes[node + END]; at < end; at += EDGE) {
        const flags = nodes[at + FLAGS];
        if ((flags & CONFINED) === 0) {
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
}
