// Keeps messages from lying on one another.
import type { Diagram, Leg } from './diagram.ts';
import { type Point, STRAIGHT_LENGTH } from './route.ts';

/** The heights, about the middle of the space between two lanes, at which long messages run side by side. */
const TRACKS = [0, -6, 6];
/** In steps. Nobody follows a line further than this. */
const LONGEST_LINE = 30;
const STUB_REACHES = [40, 18, 64];
const CLEARANCE = 13;

/**
 * - `stubs` shows only its two ends.
 * - `bowed` goes round a step that a straight line would run through.
 * - `open` has not arrived, and ends `reach` pixels on.
 * - `none` is left out: it belongs to a folded step, or another stands for it.
 */
export type Course =
  | { readonly kind: 'straight' | 'bowed' | 'stubs' | 'none' }
  | { readonly kind: 'track'; readonly offset: number }
  | { readonly kind: 'open'; readonly reach: number };

export function coursesOf({ legs, nodes }: Diagram, places: readonly Point[], gap: number): Map<Leg, Course> {
  const courses = new Map<Leg, Course>();
  const busyUntil = new Map<string, number>();
  /** By step and direction, the angles at which lines leave it. */
  const angles = new Map<string, number[]>();
  const fanOf = ({ start, from, to }: Leg): string => `${start} ${Math.sign(to - from)}`;

  function arriving(leg: Leg, end: number): Course {
    const [from, to] = [places[leg.start], places[end]];
    const [dx, dy] = [to.x - from.x, (leg.to - leg.from) * gap];
    const isShort = dx <= STRAIGHT_LENGTH;
    const angle = isShort ? Math.atan2(Math.abs(dy), dx) : Math.atan2(gap, 30 + gap / 2);
    angles.set(fanOf(leg), [...(angles.get(fanOf(leg)) ?? []), angle]);
    if (isShort) {
      const distance = ({ x, y }: Point): number => Math.abs(dx * (y - to.y) - dy * (x - to.x)) / Math.hypot(dx, dy);
      return { kind: places.slice(leg.start + 1, end).some((it) => distance(it) < CLEARANCE) ? 'bowed' : 'straight' };
    }
    const trackOf = (offset: number): string => `${leg.from + (Math.sign(dy) || 1) / 2} ${offset}`;
    const offset = TRACKS.find((it) => (busyUntil.get(trackOf(it)) ?? 0) <= leg.start);
    if (offset === undefined || end - leg.start > LONGEST_LINE) return { kind: 'stubs' };
    busyUntil.set(trackOf(offset), end);
    return { kind: 'track', offset };
  }

  const opened = new Set<string>();
  function open(leg: Leg): Course {
    if (opened.has(fanOf(leg))) return { kind: 'none' };
    opened.add(fanOf(leg));
    const isClear = (reach: number): boolean =>
      (angles.get(fanOf(leg)) ?? []).every((angle) => Math.abs(angle - Math.atan2(gap / 2, reach)) > 0.25);
    return { kind: 'open', reach: STUB_REACHES.find(isClear) ?? STUB_REACHES[0] };
  }

  const order = (leg: Leg): number => (leg.end === undefined ? nodes.length : leg.start);
  for (const leg of legs.toSorted((a, b) => order(a) - order(b))) {
    if (nodes[leg.end ?? leg.start].folded) courses.set(leg, { kind: 'none' });
    else courses.set(leg, leg.end === undefined ? open(leg) : arriving(leg, leg.end));
  }
  return courses;
}
