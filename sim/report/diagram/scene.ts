import { lastsAt } from './diagram.ts';
import { type Layout, NODE_RADIUS, statusText, textWidth } from './layout.ts';
import { messageShapes } from './messages.ts';
import { barShapes, cutShapes, loopShapes, partitionShapes, violationShapes } from './overlays.ts';
import { box, dot, fading, inSight, label, path, type Scene, type Shape } from './shape.ts';

function laneShapes({ layout, left, right }: Scene): Shape[] {
  const ends = [Math.max(0, left), Math.min(layout.width, right)];
  return layout.laneY.map((y, lane) =>
    path(
      `lane ${lane}`,
      'lane',
      ends.map((x) => ({ x, y })),
    ),
  );
}

function stepShapes(scene: Scene, frame: number): Shape[] {
  const { places, laneY, diagram } = scene.layout;
  const { x, y, caption, captionBelow } = places[frame];
  const { called, fault, sentence, lostFrom, folded } = diagram.nodes[frame];
  const broken = diagram.violations.some(({ at }) => at === frame);
  const classes = `${fault ? ' fault' : ''}${broken ? ' broken' : ''}${fading(scene, frame)}`;
  const key = `step ${frame}`;
  if (folded)
    return [{ ...dot(`${key} folded`, `folded${classes}`, { x, y }, 3), frame, tooltip: `${frame}. ${sentence}` }];
  const width = Math.max(NODE_RADIUS * 2, textWidth(String(frame)) + 7);
  const corner = { x: x - width / 2, y: y - NODE_RADIUS };
  const node = box(key, `node${classes}`, corner, width, NODE_RADIUS * 2, fault ? 2 : NODE_RADIUS);
  const captionY = y + (captionBelow ? 24 : -17);
  return [
    ...called.flatMap((lane) => [
      path(`${key} call ${lane}`, `call${fading(scene, frame)}`, [places[frame], { x, y: laneY[lane] }]),
      dot(`${key} callee ${lane}`, `callee${fading(scene, frame)}`, { x, y: laneY[lane] }, 3.5),
    ]),
    { ...node, frame, tooltip: sentence },
    label(`${key} number`, `number${classes}`, { x, y: y + 3.6 }, String(frame)),
    ...(lostFrom === undefined ? [label(`${key} caption`, `caption${classes}`, { x, y: captionY }, caption)] : []),
  ];
}

/** The same word again within this many pixels says nothing new. */
const LABEL_SPACING = 140;

function withoutOverprint(labels: readonly Shape[]): Shape[] {
  const kept = labels.filter(({ optional }) => !optional);
  const placed = new Set<string>();
  for (const one of labels.filter(({ optional }) => optional)) {
    const clashes = (other: Shape): boolean => {
      const [dx, dy] = ['x', 'y'].map((axis) =>
        Math.abs(Number(one.attributes[axis]) - Number(other.attributes[axis])),
      );
      // A step's number stands for its whole node.
      const margin = other.classes.startsWith('number') ? 7 : 2;
      const reach = (textWidth(one.text ?? '') + textWidth(other.text ?? '')) / 2 + margin;
      return (dx < reach && dy < 11 + margin) || (other.text === one.text && dx < LABEL_SPACING);
    };
    if (placed.has(one.key) || kept.some(clashes)) continue;
    placed.add(one.key);
    kept.push(one);
  }
  return kept;
}

/** What a scene shows, back to front. Only what is in sight is built, so a long trace costs no more to draw. */
export function shapesOf(scene: Scene): Shape[] {
  const steps: Shape[] = [];
  scene.layout.places.forEach(({ x }, frame) => {
    if (frame > 0 && inSight(scene, x)) steps.push(...stepShapes(scene, frame));
  });
  const shapes = [
    ...loopShapes(scene),
    ...violationShapes(scene),
    ...laneShapes(scene),
    ...barShapes(scene),
    ...partitionShapes(scene),
    ...cutShapes(scene),
    ...messageShapes(scene),
    ...steps,
  ];
  return [
    ...shapes.filter(({ tag }) => tag !== 'text'),
    ...withoutOverprint(shapes.filter(({ tag }) => tag === 'text')),
  ];
}

/** The lanes' names, each over its actor's status at this time, in a gutter that starts at x = 0. */
export function laneNameShapes({ laneNames, laneY, gutter, diagram }: Layout, time: number): Shape[] {
  const x = gutter - 10;
  const names = laneNames.map((name, lane) => ({
    ...label(`name ${lane}`, 'lane-name', { x, y: laneY[lane] + 4 }, name),
    tooltip: diagram.lanes[lane],
  }));
  const statuses = diagram.statuses.flatMap((status, index) => {
    const place = { x, y: laneY[diagram.lanes.indexOf(status.actor)] + 17 };
    const classes = `lane-status tone-${status.bar?.tone ?? 'muted'}`;
    return lastsAt(status, time) ? label(`status ${index}`, classes, place, statusText(status)) : [];
  });
  return [...names, ...statuses];
}
