import type { Course } from './courses.ts';
import type { Leg } from './diagram.ts';
import { NODE_RADIUS, xAt } from './layout.ts';
import { bow, nearEnd, type Point, pointAt, route, stopShort, within } from './route.ts';
import { dot, fading, inSight, label, path, type Scene, type Shape } from './shape.ts';

/** Short of the next lane, from which it would seem to come. */
const STUB_LENGTH = 14;

function routeOf({ layout: { places, laneY, diagram, gap } }: Scene, leg: Leg, course: Course): Point[] {
  const from = { x: places[leg.start].x, y: laneY[leg.from] };
  // A message to oneself dips below its lane.
  const halfGap = leg.from === leg.to ? 24 : (Math.sign(leg.to - leg.from) * gap) / 2;
  const channel = from.y + halfGap + (course.kind === 'track' ? course.offset : 0);
  if (leg.end === undefined) return [from, { x: from.x + (course.kind === 'open' ? course.reach : 40), y: channel }];
  const lost = leg.fate === 'dropped';
  const to = { x: places[leg.end].x, y: laneY[leg.to] - (lost ? halfGap : 0) };
  const dip = { x: (from.x + to.x) / 2, y: channel };
  const across = course.kind === 'bowed' ? bow(from, to) : route(from, to, channel);
  const dropsHere = diagram.nodes[leg.end].lostFrom !== undefined;
  return stopShort(leg.from === leg.to ? [from, dip, to] : across, NODE_RADIUS + (dropsHere ? 9 : 2));
}

function tip(key: string, classes: string, { fate }: Leg, points: readonly Point[]): Shape {
  const at = (back: number, aside: number): Point => nearEnd(points, back, aside);
  if (fate === 'in-flight') return dot(key, `open ${classes}`, at(0, 0), 3.5);
  if (fate === 'dropped') return path(key, `tip ${classes}`, [at(4, 4), at(-4, -4)], [at(4, -4), at(-4, 4)]);
  const chevron = (back: number): Point[] => [at(back + 6, 3.5), at(back, 0), at(back + 6, -3.5)];
  return path(key, `tip ${classes}`, ...(fate === 'duplicated' ? [chevron(0), chevron(5)] : [chevron(0)]));
}

function legShapes(scene: Scene, leg: Leg, key: string, course: Course, followed: boolean): Shape[] {
  const { time, layout, left, right } = scene;
  const points = routeOf(scene, leg, course);
  const [first, last] = [points[0].x, points[points.length - 1].x];
  const stubs = course.kind === 'stubs' && !followed;
  const emphasis = `${leg.highlight ? ' highlight' : ''}${followed ? ' followed' : ''}${stubs ? ' stub' : ''}`;
  const classes = leg.fate + emphasis + (followed ? '' : fading(scene, leg.end ?? leg.start));
  const about = { tooltip: leg.description, journey: leg.journey };
  // Cut to what is in sight: a browser dashes the whole of a line, however little of it shows.
  const outward = [points[0], nearEnd([points[1], points[0]], NODE_RADIUS + STUB_LENGTH)];
  const strokes = stubs ? [outward, [nearEnd(points, STUB_LENGTH), nearEnd(points, 0)]] : [within(points, left, right)];
  const shapes = [
    { ...path(key, `message ${classes}`, ...strokes), ...about },
    tip(`${key} tip`, classes, leg, points),
  ];
  if (stubs) return shapes;
  if (leg.end !== undefined && leg.start <= time && time < leg.end) {
    // Clear of the step that sent it, so that it shows from the start.
    const trail = within(points, left, Math.max(xAt(layout, time), first + NODE_RADIUS + 8));
    const moving = `in-flight${emphasis}${fading(scene, leg.start)}`;
    shapes.push({ ...path(`${key} trail`, `message ${moving}`, trail), ...about });
    shapes.push({ ...dot(`${key} packet`, `packet open ${moving}`, trail[trail.length - 1], 4), ...about });
  }
  if (leg.highlight) {
    // Several places for one word. The scene keeps the first that is free.
    for (const share of [1, 0.6, 1.4, 1.8, 2.4]) {
      const { x, y } = pointAt(points, first + Math.min((last - first) / 2, 80) * share);
      shapes.push({ ...label(`${key} label`, `note ${classes}`, { x, y: y + 4 }, leg.highlight), optional: true });
    }
  }
  return shapes;
}

export function messageShapes(scene: Scene): Shape[] {
  const { places, diagram, courses } = scene.layout;
  return diagram.legs.flatMap((leg, index) => {
    const course = courses.get(leg) as Course;
    const followed = scene.followed?.has(leg.journey) === true;
    const [start, end] = [places[leg.start].x, places[leg.end ?? leg.start].x];
    const drawn =
      followed || course.kind !== 'stubs' ? inSight(scene, start, end) : inSight(scene, start) || inSight(scene, end);
    return drawn && (followed || course.kind !== 'none') ? legShapes(scene, leg, `leg ${index}`, course, followed) : [];
  });
}
