import type { Layout } from './layout.ts';
import type { Point } from './route.ts';

/** One SVG element. The page binds these with d3, and an export writes them out. */
export interface Shape {
  readonly key: string;
  readonly tag: 'path' | 'rect' | 'circle' | 'text';
  readonly classes: string;
  readonly attributes: Readonly<Record<string, string | number>>;
  readonly text?: string;
  readonly tooltip?: string;
  /** A label that is left out where it would print over something. */
  readonly optional?: boolean;
  /** The step that a click on it selects. */
  readonly frame?: number;
  /** The message that a click on it follows. */
  readonly journey?: number;
}

/** The part of a diagram to draw, and the moment to draw it at. */
export interface Scene {
  readonly layout: Layout;
  /** A frame number, or a fraction on the way to one. */
  readonly time: number;
  readonly left: number;
  readonly right: number;
  /** If given, all other frames are dimmed. */
  readonly focus?: ReadonlySet<number>;
  /** The journeys to draw whole and bold, however long they are. */
  readonly followed?: ReadonlySet<number>;
}

const round = (value: number): number => Math.round(value * 10) / 10;

export function path(key: string, classes: string, ...strokes: readonly (readonly Point[])[]): Shape {
  const d = strokes.map((points) => `M${points.map(({ x, y }) => `${round(x)} ${round(y)}`).join('L')}`).join('');
  return { key, tag: 'path', classes, attributes: { d } };
}

export function box(key: string, classes: string, corner: Point, width: number, height: number, rx = 0): Shape {
  const attributes = { x: round(corner.x), y: round(corner.y), width: round(width), height: round(height), rx };
  return { key, tag: 'rect', classes, attributes };
}

export function dot(key: string, classes: string, { x, y }: Point, r: number): Shape {
  return { key, tag: 'circle', classes, attributes: { cx: round(x), cy: round(y), r } };
}

export function label(key: string, classes: string, { x, y }: Point, text: string): Shape {
  return { key, tag: 'text', classes, attributes: { x: round(x), y: round(y) }, text };
}

export function inSight({ left, right }: Scene, from: number, to = from): boolean {
  return to >= left && from <= right;
}

/** The classes that fade what belongs to a frame still to come, or to one out of focus. */
export function fading({ time, focus }: Scene, frame: number): string {
  if (frame > time) return ' future';
  return focus && !focus.has(frame) ? ' dimmed' : '';
}
