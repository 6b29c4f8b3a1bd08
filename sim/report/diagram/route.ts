export interface Point {
  readonly x: number;
  readonly y: number;
}

const SAMPLES = 8;
export const STRAIGHT_LENGTH = 170;

/**
 * Points from left to right. A long straight line would graze the steps on both lanes,
 * so it bends to run for most of its length at the height `channel`.
 */
export function route(from: Point, to: Point, channel: number): Point[] {
  if (to.x - from.x <= STRAIGHT_LENGTH) return [from, to];
  const turn = (end: Point, direction: number): Point[] => {
    const reach = direction * Math.min(STRAIGHT_LENGTH / 2, 30 + Math.abs(channel - end.y));
    return Array.from({ length: SAMPLES + 1 }, (_, sample) => {
      const share = sample / SAMPLES;
      return { x: end.x + reach * share, y: channel + (end.y - channel) * (1 - share) ** 2 };
    });
  };
  return [...turn(from, 1), ...turn(to, -1).reverse()];
}

/** A curve that keeps to its own lane a while longer than a straight line. */
export function bow(from: Point, to: Point): Point[] {
  return Array.from({ length: SAMPLES + 1 }, (_, sample) => {
    const share = sample / SAMPLES;
    const lead = 0.55 * share * (1 - share);
    return { x: from.x + (to.x - from.x) * (share + lead), y: from.y + (to.y - from.y) * (share - lead) };
  });
}

export function pointAt(points: readonly Point[], x: number): Point {
  const next = points.findIndex((point) => point.x > x);
  if (next <= 0) return points[next === 0 ? 0 : points.length - 1];
  const [before, after] = [points[next - 1], points[next]];
  return { x, y: before.y + ((after.y - before.y) * (x - before.x)) / (after.x - before.x) };
}

/** The part of a route from `left` to `right`. */
export function within(points: readonly Point[], left: number, right: number): Point[] {
  const inside = points.slice(1, -1).filter(({ x }) => x > left && x < right);
  return [pointAt(points, left), ...inside, pointAt(points, right)];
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
