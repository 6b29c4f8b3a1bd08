/** The anchor of a character typed at the very start. It has no record, so as a mark's anchor it is the sentinel. */
export const ROOT = 0;

export type Side = 'before' | 'after';

export interface Boundary {
  readonly id: number;
  readonly side: Side;
}

export interface Insert {
  readonly op: 'insert';
  readonly id: number;
  readonly after: number;
  readonly char: string;
}

export interface Delete {
  readonly op: 'delete';
  readonly target: number;
}

export interface Mark {
  readonly op: 'mark';
  readonly id: number;
  readonly type: string;
  readonly action: 'add' | 'remove';
  readonly start: Boundary;
  readonly end: Boundary;
}

export type Edit = Insert | Delete | Mark;

/** One link of a coordinate. The whole coordinate is its ancestors' deltas, then its own, so prefixes are shared. */
export interface Level {
  readonly id: number;
  /** 0 under the root. The parent is the nearest earlier level that is one less deep. */
  readonly depth: number;
  readonly delta: number;
  /** Null once the record is dropped: the level stays for its descendants, and no op can name it. */
  readonly char: string | null;
}

export interface CharRecord extends Level {
  readonly char: string;
}

/** The deltas from the root down to a record. */
export type Coordinate = readonly number[];

/** What becomes of each record's coordinate. */
export type CoordinateMap = readonly { readonly id: number; readonly from: Coordinate; readonly to: Coordinate }[];

/** How anchors are read: by the design note's rules, or as Peritext's fixed positions. */
export const SPANS = ['note', 'peritext'] as const;

export type Spans = (typeof SPANS)[number];

export interface Document {
  /** `note` if it is left out. */
  readonly spans?: Spans;
  /** In birth order: an ancestor before its subtree, and siblings by falling delta. */
  readonly levels: readonly Level[];
  /** Ascending. Each has a record. */
  readonly deleted: readonly number[];
  /** Oldest first. */
  readonly marks: readonly Mark[];
  /** The maps of all cuts so far, composed: from birth coordinates to today's. Kept only under `composeMaps`. */
  readonly composedMap?: CoordinateMap;
}

export const EMPTY: Document = { levels: [], deleted: [], marks: [] };

/** The characters typed one after another, with ids from 1. */
export function documentOf(chars: readonly string[]): Document {
  return { ...EMPTY, levels: chars.map((char, depth) => ({ id: depth + 1, depth, delta: 1, char })) };
}

/** Dead and live, in birth order. */
export function recordsOf(document: Document): CharRecord[] {
  // Filtering a frozen array takes ten times as long as filtering a copy.
  return [...document.levels].filter((level): level is CharRecord => level.char !== null);
}

export function liveRecordsOf(document: Document): CharRecord[] {
  const dead = new Set(document.deleted);
  return recordsOf(document).filter(({ id }) => !dead.has(id));
}

/**
 * Where a boundary stands in birth order: just before or after its anchor's index. With no anchor there, `after` is the
 * start of the text and `before` its end.
 */
export function placeOf({ levels }: Document, { id, side }: Boundary): number {
  const index = levels.findIndex((level) => level.id === id);
  if (side === 'after') return index + 0.25;
  return (index < 0 ? levels.length : index) - 0.25;
}

/** The characters whose position an edit depends on. A delete has none: without its target it does nothing. */
export function anchorsOf(edit: Edit): number[] {
  if (edit.op === 'insert') return [edit.after];
  return edit.op === 'mark' ? [edit.start.id, edit.end.id] : [];
}

export const isInsert = (edit: Edit): edit is Insert => edit.op === 'insert';

export const isMark = (edit: Edit): edit is Mark => edit.op === 'mark';

/** Marks of one shape have the same type and the same boundaries. */
export const shapeOf = ({ start, end, type }: Mark): string =>
  `${start.id} ${start.side} ${end.id} ${end.side} ${type}`;

/** Whether the first is a newer remove of the second's shape. */
export const isMirror = (remove: Mark, add: Mark): boolean =>
  remove.action === 'remove' && remove.id > add.id && shapeOf(remove) === shapeOf(add);

export const ascending = (first: number, second: number): number => first - second;
