import { type Document, type Insert, type Level, ROOT } from '../../../models/marks/document/document.ts';
import { fold } from '../../../models/marks/document/fold.ts';
import { visible } from '../../../models/marks/document/wording.ts';
import type { ReplicaContext } from '../../../models/marks/protocol/context.ts';
import { current } from '../../../models/marks/protocol/durable.ts';

/**
 * `dead` is deleted and not yet past a cut; `retained` has been kept through one. `lost` is live in the twin but
 * has no record here, and `awaited` is a declared insert that has not arrived.
 */
export type Status = 'live' | 'dead' | 'retained' | 'dropped' | 'lost' | 'awaited';

/** A place in the coordinate tree, or a character that only the twin still has. */
export interface Slot {
  readonly id: number;
  readonly glyph: string;
  readonly status: Status;
  /** Absent if the tree has no level for it. */
  readonly link?: { readonly parent: number; readonly delta: number; readonly frozen: boolean };
  /** The oldest child goes on in its parent's row, and newer ones hang one row down. So typed text is a line. */
  readonly row: number;
}

function placeLevels(levels: readonly Level[]): { level: Level; parent: number; row: number }[] {
  const path = [ROOT];
  const oldestChild = new Map<number, number>();
  const linked = levels.map((level) => {
    path[level.depth + 1] = level.id;
    oldestChild.set(path[level.depth], level.id);
    return { level, parent: path[level.depth] };
  });
  const rows = new Map([[ROOT, 0]]);
  return linked.map(({ level, parent }) => {
    const row = (rows.get(parent) ?? 0) + (oldestChild.get(parent) === level.id ? 0 : 1);
    rows.set(level.id, row);
    return { level, parent, row };
  });
}

/** In the replica's birth order. What it has dropped stays after the slot that precedes it in the twin. */
export function slotsOf(context: ReplicaContext, awaited: readonly Insert[], frozen: readonly number[]): Slot[] {
  const { durable, ghost } = context;
  const document: Document = fold(current(durable).document, awaited).document;
  const [dead, retained, deadInTwin] = [document, durable.base, ghost.twin].map(({ deleted }) => new Set(deleted));
  const glyphs = new Map(ghost.twin.levels.map(({ id, char }) => [id, char]));
  const glyphOf = ({ id, char }: Level): string => visible(char ?? glyphs.get(id) ?? '?');
  const statusOf = ({ id, char }: Level): Status => {
    if (char === null) return 'dropped';
    if (dead.has(id)) return retained.has(id) ? 'retained' : 'dead';
    return awaited.some((insert) => insert.id === id) ? 'awaited' : 'live';
  };

  const present = new Set(document.levels.map(({ id }) => id));
  const followers = new Map<number, Slot[]>([[ROOT, []]]);
  let last = ROOT;
  for (const { level, row } of placeLevels(fold(ghost.twin, awaited).document.levels)) {
    const { id } = level;
    if (present.has(id)) {
      last = id;
      followers.set(id, []);
    } else {
      followers.get(last)?.push({ id, glyph: glyphOf(level), status: deadInTwin.has(id) ? 'dropped' : 'lost', row });
    }
  }

  const placed = placeLevels(document.levels);
  const slots = placed.flatMap(({ level, parent, row }): Slot[] => {
    const link = { parent, delta: level.delta, frozen: frozen.includes(parent) };
    return [
      { id: level.id, glyph: glyphOf(level), status: statusOf(level), link, row },
      ...(followers.get(level.id) ?? []),
    ];
  });
  return clearOfLines([...(followers.get(ROOT) ?? []), ...slots]);
}

/** Moves each slot without a level down, off any line that passes its column. */
function clearOfLines(slots: readonly Slot[]): Slot[] {
  const columns = new Map(slots.map(({ id }, column) => [id, column]));
  let lineRow = -1;
  const cleared = slots.toReversed().map((slot) => {
    if (slot.link) lineRow = slots[columns.get(slot.link.parent) ?? -1]?.row ?? 0;
    return slot.link ? slot : { ...slot, row: Math.max(slot.row, lineRow + 1) };
  });
  return cleared.reverse();
}
