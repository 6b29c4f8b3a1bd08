// The layout of a state. Nothing else knows it.

/** Each actor's local state and then its inbox's, as numbers; then how much of each budget is spent. */
export type State = Int32Array;

export const slotOfActor = (actor: number): number => actor * 2;
/** The actor that a slot belongs to: its own, or its inbox's. */
export const actorAt = (slot: number): number => slot >> 1;
export const inboxOf = (slot: number): number => slot | 1;
export const isInbox = (slot: number): boolean => (slot & 1) === 1;
/** The slot that is to `actor` what `slot` is to its own. */
export const likeSlot = (slot: number, actor: number): number => actor * 2 + (slot & 1);

export function sameState(a: State, b: State): boolean {
  return a.every((value, slot) => value === b[slot]);
}
