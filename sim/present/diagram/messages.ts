import type { Leg } from './diagram.ts';
import { NODE_RADIUS, type Point, xAt } from './layout.ts';
import { nearEnd, pointAt, route, stopShort, within } from './route.ts';
import { dot, fading, inSight, label, path, type Scene, type Shape } from './shape.ts';

const STUB_LENGTH = 40;
/** More messages than this, with neither end in sight, would only merge into a band. */
const MAX_PASSING = 24;
const FATES = { delivered: 'delivered', duplicated: 'a duplicate', dropped: 'lost', 'in-flight': 'still in flight' };

function routeOf({ layout: { places, laneY, diagram } }: Scene, leg: Leg): Point[] {
  const from = { x: places[leg.start].x, y: laneY[leg.from] };
  // A message to oneself dips below its lane.
  const halfGap = leg.from === leg.to ? 24 : (Math.sign(leg.to - leg.from) * (laneY[1] - laneY[0])) / 2;
  const channel = from.y + halfGap;
  if (leg.end === undefined) return [from, { x: from.x + STUB_LENGTH, y: channel }];
  const lost = leg.fate === 'dropped';
  const to = { x: places[leg.end].x, y: laneY[leg.to] - (lost ? halfGap : 0) };
  const dip = { x: (from.x + to.x) / 2, y: channel };
  const points = leg.from === leg.to ? [from, dip, to] : route(from, to, channel);
  const dropsHere = diagram.nodes[leg.end].lostFrom !== undefined;
  return stopShort(points, NODE_RADIUS + (dropsHere ? 9 : 2));
}

function tip(key: string, classes: string, { fate }: Leg, points: readonly Point[]): Shape {
  const at = (back: number, aside: number): Point => nearEnd(points, back, aside);
  if (fate === 'in-flight') return dot(key, `open ${classes}`, at(0, 0), 3.5);
  if (fate === 'dropped') return path(key, `tip ${classes}`, [at(4, 4), at(-4, -4)], [at(4, -4), at(-4, 4)]);
  const chevron = (back: number): Point[] => [at(back + 6, 3.5), at(back, 0), at(back + 6, -3.5)];
  return path(key, `tip ${classes}`, ...(fate === 'duplicated' ? [chevron(0), chevron(5)] : [chevron(0)]));
}

function legShapes(scene: Scene, leg: Leg, key: string): Shape[] {
  const { time, layout, left, right } = scene;
  const { lanes } = layout.diagram;
  const points = routeOf(scene, leg);
  const highlight = leg.highlight ? ' highlight' : '';
  const classes = leg.fate + highlight + fading(scene, leg.end ?? leg.start);
  const tooltip = `${leg.label}, from ${lanes[leg.from]} to ${lanes[leg.to]}: ${FATES[leg.fate]}`;
  // Cut to what is in sight: a browser dashes the whole of a line, however little of it shows.
  const line = path(key, `message ${classes}`, within(points, left, right));
  const shapes = [{ ...line, tooltip }, tip(`${key} tip`, classes, leg, points)];
  if (leg.end !== undefined && leg.start <= time && time < leg.end) {
    // Clear of the step that sent it, so that it shows from the start.
    const trail = within(points, left, Math.max(xAt(layout, time), points[0].x + NODE_RADIUS + 8));
    const moving = `in-flight${highlight}${fading(scene, leg.start)}`;
    shapes.push(path(`${key} trail`, `message ${moving}`, trail));
    shapes.push({ ...dot(`${key} packet`, `packet open ${moving}`, trail[trail.length - 1], 4), tooltip });
  }
  if (leg.highlight) {
    const length = points[points.length - 1].x - points[0].x;
    const { x, y } = pointAt(points, points[0].x + Math.min(length / 2, 80));
    shapes.push(label(`${key} label`, `note ${classes}`, { x, y: y + 4 }, leg.highlight));
  }
  return shapes;
}

export function messageShapes(scene: Scene): Shape[] {
  const { places, diagram } = scene.layout;
  const shapes: Shape[] = [];
  let passing = 0;
  diagram.legs.forEach((leg, index) => {
    const [start, end] = [places[leg.start].x, places[leg.end ?? leg.start].x];
    if (!inSight(scene, start, end) || (start < scene.left && end > scene.right && ++passing > MAX_PASSING)) return;
    shapes.push(...legShapes(scene, leg, `leg ${index}`));
  });
  return shapes;
}
