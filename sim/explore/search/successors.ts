import { Ints } from '../../kernel/tables.ts';

const [UNVISITED, ON_PATH, CLOSES_CYCLE, FINISHED] = [0, 1, 2, 3];

/** Which state leads to which, noted by a search that judges liveness. That costs far less than taking the steps again. */
export class Successors {
  /** Each state that was offered to the store, by number and in order. The first is the initial state. */
  readonly targets: Ints = new Ints();
  /** The states without a progress step that changes them, and those with a step that changes nothing. */
  readonly staying: Ints = new Ints();
  /** For each state, where its successors end in `targets`. */
  private readonly ends: Ints = new Ints();

  get bytes(): number {
    return [this.targets, this.staying, this.ends].reduce((sum, { items }) => sum + items.byteLength, 0);
  }

  /** The next state has been expanded, and so many have been offered by now. */
  close(offered: number, mayStay: boolean): void {
    if (mayStay) this.staying.push(this.ends.length);
    this.ends.push(offered);
  }

  /** At least one state of each cycle: those to which a depth-first search finds an edge back along its path. */
  onCycles(): number[] {
    const [targets, ends] = [this.targets.items, this.ends.items];
    const colours = new Uint8Array(this.ends.length);
    const found: number[] = [];
    // The states to enter and, as their complements, those to leave.
    const stack = new Ints();
    for (stack.push(0); stack.length > 0; ) {
      const index = stack.items[--stack.length];
      if (index < 0) colours[~index] = FINISHED;
      if (index < 0 || colours[index] !== UNVISITED) continue;
      colours[index] = ON_PATH;
      stack.push(~index);
      for (let at = index === 0 ? 1 : ends[index - 1]; at < ends[index]; at++) {
        const to = targets[at];
        if (colours[to] === UNVISITED) stack.push(to);
        if (colours[to] !== ON_PATH) continue;
        colours[to] = CLOSES_CYCLE;
        found.push(to);
      }
    }
    return found;
  }
}
