import type { Leg } from './diagram.ts';
import { NODE_RADIUS, type Point, xAt } from './layout.ts';
import { dot, fading, inSight, label, path, type Scene, type Shape } from './shape.ts';

const STUB_LENGTH = 46;
const FATES = { delivered: 'delivered', duplicated: 'a duplicate', dropped: 'lost', 'in-flight': 'still in flight' };

function between(from: Point, to: Point, share: number): Point {
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

/** The point `back` pixels before `to` on the line from `from`, and `aside` pixels off it. */
function shortOf(from: Point, to: Point, back: number, aside = 0): Point {
  const length = Math.hypot(to.x - from.x, to.y - from.y) || 1;
  const [dx, dy] = [(to.x - from.x) / length, (to.y - from.y) / length];
  return { x: to.x - dx * back - dy * aside, y: to.y - dy * back + dx * aside };
}

function endsOf({ layout: { places, laneY } }: Scene, leg: Leg): [Point, Point] {
  const toSelf = leg.from === leg.to;
  // A message to oneself runs beside the lane, where it can be seen.
  const from = { x: places[leg.start].x, y: laneY[leg.from] + (toSelf ? NODE_RADIUS : 0) };
  const to = laneY[leg.to] + (toSelf ? NODE_RADIUS : 0);
  const short = to + (toSelf ? 8 : (Math.sign(leg.from - leg.to) * (laneY[1] - laneY[0])) / 2);
  if (leg.end === undefined) return [from, { x: from.x + STUB_LENGTH, y: short }];
  const target = { x: places[leg.end].x, y: leg.fate === 'dropped' ? short : to };
  return [from, shortOf(from, target, NODE_RADIUS + (leg.fate === 'dropped' ? 9 : 2))];
}

function tip(key: string, classes: string, { fate }: Leg, from: Point, to: Point): Shape {
  if (fate === 'in-flight') return dot(key, `open ${classes}`, to, 3.5);
  const at = (back: number, aside: number): Point => shortOf(from, to, back, aside);
  if (fate === 'dropped') return path(key, `tip ${classes}`, [at(4, 4), at(-4, -4)], [at(4, -4), at(-4, 4)]);
  const chevron = (back: number): Point[] => [at(back + 6, 3.5), at(back, 0), at(back + 6, -3.5)];
  return path(key, `tip ${classes}`, ...(fate === 'duplicated' ? [chevron(0), chevron(5)] : [chevron(0)]));
}

function legShapes(scene: Scene, leg: Leg, key: string): Shape[] {
  const { time, layout } = scene;
  const [from, to] = endsOf(scene, leg);
  const { lanes } = layout.diagram;
  const kind = `${leg.fate}${leg.highlight ? ' highlight' : ''}`;
  const classes = kind + fading(scene, leg.end ?? leg.start);
  const tooltip = `${leg.label}, from ${lanes[leg.from]} to ${lanes[leg.to]}: ${FATES[leg.fate]}`;
  const shapes = [
    { ...path(key, `message ${classes}`, [from, to]), tooltip },
    tip(`${key} tip`, classes, leg, from, to),
  ];
  if (leg.end !== undefined && leg.start <= time && time < leg.end) {
    const share = (xAt(layout, time) - from.x) / (layout.places[leg.end].x - from.x);
    const now = between(from, to, share);
    const moving = `in-flight${leg.highlight ? ' highlight' : ''}${fading(scene, leg.start)}`;
    shapes.push(path(`${key} trail`, `message ${moving}`, [from, now]));
    shapes.push({ ...dot(`${key} packet`, `packet open ${moving}`, now, 4), tooltip });
  }
  if (leg.highlight) {
    // Half way to the next lane, which is where no lane's line or node is.
    const { x, y } = between(from, to, 1 - 0.5 / Math.max(1, Math.abs(leg.to - leg.from)));
    shapes.push(label(`${key} label`, `note ${classes}`, { x, y: y + 4 }, leg.highlight));
  }
  return shapes;
}

export function messageShapes(scene: Scene): Shape[] {
  const { places, diagram } = scene.layout;
  return diagram.legs.flatMap((leg, index) =>
    inSight(scene, places[leg.start].x, places[leg.end ?? leg.start].x) ? legShapes(scene, leg, `leg ${index}`) : [],
  );
}
