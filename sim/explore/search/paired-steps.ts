import { ABSENT } from '../../kernel/tables.ts';

const BITS = 14;
const KEY = 3;
const ROW = KEY + 3;

/**
 * What some recent steps did that touch one slot outside their actor, such as a send or a call. Such a step
 * depends on its edge and that slot alone. The size is fixed, as a large model seldom meets the same pair again.
 */
export class PairedSteps {
  /** The actor's slot, the edge and the partner's local state; then the bits flipped in actor, inbox and partner. */
  readonly rows: Int32Array = new Int32Array(ROW << BITS).fill(ABSENT);

  /** The index in `rows` of the three flips, or ABSENT. */
  find(slot: number, edge: number, local: number): number {
    const { rows } = this;
    const at = home(slot, edge, local);
    return rows[at] === slot && rows[at + 1] === edge && rows[at + 2] === local ? at + KEY : ABSENT;
  }

  /** Returns where the flips go. */
  claim(slot: number, edge: number, local: number): number {
    const { rows } = this;
    const at = home(slot, edge, local);
    rows[at] = slot;
    rows[at + 1] = edge;
    rows[at + 2] = local;
    return at + KEY;
  }
}

function home(slot: number, edge: number, local: number): number {
  return (Math.imul(Math.imul(edge ^ (slot << 24), 0x85ebca6b) + local, 0x9e3779b1) >>> (32 - BITS)) * ROW;
}
