import { clip } from '../../trace/words/brief.ts';
import { clearance, textWidth } from './layout.ts';
import type { Point } from './route.ts';
import { box, fading, inSight, label, path, type Scene, type Shape } from './shape.ts';

const OVERHANG = 30;

function upcoming({ time }: Scene, frame: number): string {
  return frame > time ? ' future' : '';
}

export function cutShapes(scene: Scene): Shape[] {
  const { places, laneY, diagram } = scene.layout;
  let labelsEnd = 0;
  return diagram.cuts.flatMap((cut, index) => {
    // A lane that the cut leaves out breaks the line.
    const strokes: Point[][] = [];
    diagram.lanes.forEach((actor, lane) => {
      if (!Object.hasOwn(cut.after, actor)) return;
      const step = places[cut.after[actor]];
      const x = step.x + clearance(step.caption);
      if (lane === 0 || !Object.hasOwn(cut.after, diagram.lanes[lane - 1])) strokes.push([]);
      strokes.at(-1)?.push(...[lane === 0 ? -OVERHANG : -16, 16].map((offset) => ({ x, y: laneY[lane] + offset })));
    });
    const xs = strokes.flat().map(({ x }) => x);
    if (xs.length === 0) return [];
    const labelX = Math.max(xs[0], labelsEnd + textWidth(cut.label) / 2 + 6);
    labelsEnd = labelX + textWidth(cut.label) / 2;
    if (!inSight(scene, Math.min(...xs), Math.max(...xs))) return [];
    const fade = upcoming(scene, cut.at);
    return [
      { ...path(`cut ${index}`, `cut${fade}`, ...strokes), tooltip: cut.description },
      label(`cut ${index} label`, `note cut${fade}`, { x: labelX, y: laneY[0] - OVERHANG - 4 }, cut.label),
    ];
  });
}

export function partitionShapes(scene: Scene): Shape[] {
  const { places, laneY, diagram, width } = scene.layout;
  return diagram.partitions.flatMap(({ from, to, start, end }, index) => {
    const [left, right] = [places[start].x, end === undefined ? width : places[end].x];
    if (!inSight(scene, left, right)) return [];
    const y = laneY[to] + (Math.sign(from - to) * (laneY[1] - laneY[0] || 0)) / 2;
    const [first, last] = [Math.max(left, scene.left), Math.min(right, scene.right)];
    const teeth = Array.from({ length: Math.floor((last - first) / 5) + 1 }, (_, tooth) => ({
      x: first + tooth * 5,
      y: y + (tooth % 2 ? 2.5 : -2.5),
    }));
    const tooltip = `Partition: nothing from ${diagram.lanes[from]} reaches ${diagram.lanes[to]}`;
    return [{ ...path(`partition ${index}`, `partition${fading(scene, start)}`, teeth), tooltip }];
  });
}

/** The bars of outages and statuses. */
export function barShapes(scene: Scene): Shape[] {
  const { places, laneY, diagram, width } = scene.layout;
  const bars = [
    ...diagram.statuses.flatMap((it) => (it.bar ? { ...it, classes: `status-bar tone-${it.bar.tone}` } : [])),
    ...diagram.outages.map((it) => ({ ...it, classes: 'outage' })),
  ];
  return bars.flatMap(({ actor, from, until, label: tooltip, classes }, index) => {
    const start = places[from].x;
    const end = Math.max(until === undefined ? width : places[until].x, start + 26);
    if (!inSight(scene, start, end)) return [];
    const [left, right] = [Math.max(start, scene.left), Math.min(end, scene.right)];
    const corner = { x: left, y: laneY[diagram.lanes.indexOf(actor)] - 4 };
    return [{ ...box(`bar ${index}`, `${classes}${fading(scene, from)}`, corner, right - left, 8), tooltip }];
  });
}

export function violationShapes(scene: Scene): Shape[] {
  const { places, laneY, diagram, width } = scene.layout;
  const bottom = laneY[laneY.length - 1] + OVERHANG;
  const labels: { centre: number; half: number }[] = [];
  return diagram.violations.flatMap(({ property, at }, index) => {
    const { x } = places[at];
    const text = `✕ ${clip(property, 32)}`;
    const half = textWidth(text) / 2 + 6;
    const centre = Math.max(half, Math.min(x, width - half));
    const crowded = labels.some((other) => Math.abs(other.centre - centre) < other.half + half);
    if (!crowded) labels.push({ centre, half });
    if (!inSight(scene, x)) return [];
    const fade = upcoming(scene, at);
    const band = box(`violation ${index}`, `violation${fade}`, { x: x - 15, y: 18 }, 30, bottom - 18, 8);
    const name = label(`violation ${index} label`, `note broken${fade}`, { x: centre, y: bottom + 13 }, text);
    return [{ ...band, tooltip: `${property} is violated` }, ...(crowded ? [] : [name])];
  });
}

export function loopShapes({ layout: { places, diagram, height } }: Scene): Shape[] {
  if (diagram.loop === undefined) return [];
  const last = places.length - 1;
  const y = height - 10;
  const right = places[last].x;
  if (diagram.loop === last) {
    return [label('loop label', 'note loop', { x: Math.max(right, 70), y: y + 2 }, '↻ stays so for ever')];
  }
  const left = Math.min(places[diagram.loop + 1].x, right) - 18;
  const [top, end] = [y - 12, right + 18];
  const at = (x: number, atY: number): Point => ({ x, y: atY });
  const text = '↻ repeats for ever';
  const fits = end - left > textWidth(text) + 16;
  const x = fits ? Math.max((left + end) / 2, end - 160) : left - textWidth(text) / 2 - 10;
  return [
    box('loop band', 'loop-band', at(left, 18), end - left, top - 18, 8),
    path(
      'loop',
      'loop',
      [at(end, top), at(end, y), at(left, y), at(left, top)],
      [at(left - 4, top + 5), at(left, top), at(left + 4, top + 5)],
    ),
    label('loop label', 'note loop', at(Math.max(x, textWidth(text) / 2), y + 4), text),
  ];
}
