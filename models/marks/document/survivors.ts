import { type Boundary, type CharRecord, type Document, recordsOf } from './document.ts';

/** The live characters, and where each record stands among them. */
export interface Survivors {
  readonly live: readonly CharRecord[];
  /**
   * The live index of a boundary's anchor or, if that is dead, of the nearest live character: rightwards for
   * `before`, leftwards for `after`. Undefined if there is none, or the anchor has no record.
   */
  home(boundary: Boundary): number | undefined;
}

export function survivorsOf(document: Document): Survivors {
  const dead = new Set(document.deleted);
  const live: CharRecord[] = [];
  const liveBefore = new Map<number, number>();
  for (const record of recordsOf(document)) {
    liveBefore.set(record.id, live.length);
    if (!dead.has(record.id)) live.push(record);
  }
  return {
    live,
    home({ id, side }) {
      const count = liveBefore.get(id);
      if (count === undefined) return undefined;
      const index = side === 'after' && dead.has(id) ? count - 1 : count;
      return index >= 0 && index < live.length ? index : undefined;
    },
  };
}
