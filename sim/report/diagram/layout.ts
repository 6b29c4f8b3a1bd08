import stringWidth from 'string-width';
import type { Status } from '../../model/annotations.ts';
import { clip } from '../../trace/words/brief.ts';
import { type Course, coursesOf } from './courses.ts';
import type { Diagram, Leg } from './diagram.ts';
import type { Point } from './route.ts';

export const NODE_RADIUS = 10;
const CHARACTER_WIDTH = 6.2;
const CAPTION_LENGTH = 18;
const LANE_NAME_LENGTH = 16;
const STATUS_LENGTH = 24;
const COLUMN = 36;
const FOLDED_COLUMN = 9;
const MAX_STRETCH = 2.4;
const MARGIN = { top: 46, left: 14, right: 84, bottom: 48, loop: 22 };

export interface Place extends Point {
  readonly caption: string;
  readonly captionBelow: boolean;
}

export interface Layout {
  readonly diagram: Diagram;
  /** By frame, from left to right. */
  readonly places: readonly Place[];
  readonly laneY: readonly number[];
  /** Between two lanes. */
  readonly gap: number;
  readonly courses: ReadonlyMap<Leg, Course>;
  readonly laneNames: readonly string[];
  /** The room that the lanes' names need, to the left of x = 0. */
  readonly gutter: number;
  readonly width: number;
  readonly height: number;
}

/** As a multiple of the width of an ordinary small letter. */
function breadthOf(character: string): number {
  if (/[MWmw@%]/.test(character)) return 1.6;
  if (/\p{Lu}/u.test(character)) return 1.3;
  // A character that takes two columns of a terminal is about as wide as it is high.
  return character <= '~' ? 1 : [0, 1, 1.85][stringWidth(character)];
}

/** An estimate for type of 11 pixels, as an export has no DOM to measure with. */
export function textWidth(text: string): number {
  return [...text].reduce((sum, character) => sum + breadthOf(character), 0) * CHARACTER_WIDTH;
}

export const statusText = ({ label }: Status): string => clip(label, STATUS_LENGTH);

/** How far to the right of a step its node and its caption leave off. */
export function clearance(caption: string): number {
  return Math.max(NODE_RADIUS, textWidth(caption) / 2) + 6;
}

/** Each caption takes the side of its lane that fewer of its step's lines leave by. */
function captionsBelow({ nodes, legs, lanes }: Diagram): boolean[] {
  const pull = nodes.map(({ lane, called }) => called.reduce((sum, other) => sum + Math.sign(other - lane), 0));
  for (const { from, to, start, end, highlight } of legs) {
    pull[start] += Math.sign(to - from);
    if (end !== undefined) pull[end] += Math.sign(from - to);
    // A highlighted message is bold enough to spoil the captions that it runs past.
    for (let frame = start + 1; highlight && frame < (end ?? 0); frame++) {
      const side = from + Math.sign(to - from) / 2 - nodes[frame].lane;
      if (Math.abs(side) < 1) pull[frame] += side * 8;
    }
  }
  return nodes.map(
    ({ lane }, frame) => pull[frame] < 0 || (pull[frame] === 0 && lane > 0 && lane === lanes.length - 1),
  );
}

/** Time runs to the right. A short trace is spread over `room` pixels. */
export function layOut(diagram: Diagram, room = 0): Layout {
  const { lanes, nodes } = diagram;
  const gap = Math.max(42, Math.min(62, Math.round(150 / (lanes.length - 1))));
  const laneY = lanes.map((_, lane) => MARGIN.top + lane * gap);
  const laneNames = lanes.map((name) => clip(name, LANE_NAME_LENGTH));
  const statuses = [...new Set(diagram.statuses.map(statusText))];
  const gutter =
    Math.max(...laneNames.map((name) => textWidth(name) * 1.2), ...statuses.map((text) => textWidth(text) * 0.85)) + 24;
  const below = captionsBelow(diagram);
  const column = COLUMN + (nodes.length > 100 ? 10 : 0);
  const captionEnds = new Map<number, number>();
  const beforeCuts = new Set(diagram.cuts.flatMap(({ after }) => Object.values(after)));
  let x = MARGIN.left - column;
  let free = 0;
  const packed = nodes.map(({ lane, lostFrom, caption: whole, folded }, frame): Place => {
    const caption = folded ? '' : clip(whole, CAPTION_LENGTH);
    const half = textWidth(caption) / 2;
    // A row is the space between two lanes, which the captions of both share.
    const row = lane + Number(below[frame]);
    const stride = ((folded ? FOLDED_COLUMN : column) + (nodes[frame - 1]?.folded ? FOLDED_COLUMN : column)) / 2;
    x = Math.max(x + stride, folded ? 0 : (captionEnds.get(row) ?? 0) + half + 8, free);
    if (beforeCuts.has(frame)) free = x + clearance(caption) + NODE_RADIUS * 2;
    if (!folded) captionEnds.set(row, x + half);
    const shortfall = lostFrom === undefined ? 0 : (Math.sign(lostFrom - lane) * gap) / 2;
    return { x, y: laneY[lane] + shortfall, caption, captionBelow: below[frame] };
  });
  const stretch = Math.min(MAX_STRETCH, Math.max(1, (room - gutter - MARGIN.right) / x));
  const places = packed.map((place) => ({ ...place, x: place.x * stretch }));
  return {
    diagram,
    places,
    laneY,
    gap,
    courses: coursesOf(diagram, places, gap),
    laneNames,
    gutter,
    width: Math.max(x * stretch + MARGIN.right, room - gutter),
    height: laneY[lanes.length - 1] + MARGIN.bottom + (diagram.loop === undefined ? 0 : MARGIN.loop),
  };
}

/** Where a moment falls, which may be between two frames. */
export function xAt({ places }: Layout, time: number): number {
  const [before, after] = [places[Math.floor(time)], places[Math.ceil(time)]];
  return before.x + (after.x - before.x) * (time % 1);
}
