import type { Point } from './layout.ts';

const SAMPLES = 24;
/** A message up to this long is drawn straight, and one of twice the length is fully bent. */
const STRAIGHT_LENGTH = 130;

function between(from: Point, to: Point, share: number): Point {
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

/**
 * Points from left to right. A long straight line would graze the steps on both lanes,
 * so it bends to run for most of its length at the height `channel`.
 */
export function route(from: Point, to: Point, channel: number): Point[] {
  const bend = Math.min(1, (to.x - from.x) / STRAIGHT_LENGTH - 1);
  if (bend <= 0) return [from, to];
  const overshoot = (channel - from.y) * 0.3;
  const first = between(between(from, to, 1 / 3), { x: from.x + 24, y: channel + overshoot }, bend);
  const second = between(between(from, to, 2 / 3), { x: to.x - 24, y: channel - (to.y - channel) * 0.3 }, bend);
  return Array.from({ length: SAMPLES + 1 }, (_, sample) => {
    const share = sample / SAMPLES;
    const middle = between(first, second, share);
    const early = between(between(from, first, share), middle, share);
    return between(early, between(middle, between(second, to, share), share), share);
  });
}

/** The route as far as `x`. */
export function upTo(points: readonly Point[], x: number): Point[] {
  const next = points.findIndex((point) => point.x > x);
  if (next <= 0) return next === 0 ? [points[0]] : [...points];
  const [before, after] = [points[next - 1], points[next]];
  return [...points.slice(0, next), between(before, after, (x - before.x) / (after.x - before.x))];
}

/** The point `back` pixels before the end of a route, and `aside` pixels off it. */
export function nearEnd(points: readonly Point[], back: number, aside = 0): Point {
  const [from, to] = points.slice(-2);
  const length = Math.hypot(to.x - from.x, to.y - from.y) || 1;
  const [dx, dy] = [(to.x - from.x) / length, (to.y - from.y) / length];
  return { x: to.x - dx * back - dy * aside, y: to.y - dy * back + dx * aside };
}

/** The route, ending `gap` pixels early. */
export function stopShort(points: readonly Point[], gap: number): Point[] {
  const end = points[points.length - 1];
  const outside = points.filter(({ x, y }, index) => index === 0 || Math.hypot(end.x - x, end.y - y) > gap + 2);
  return [...outside, nearEnd([...outside, end], gap)];
}
