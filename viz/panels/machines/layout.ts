import type { Point } from '@dagrejs/dagre';
import { max, rollup, sort } from 'd3';
import { clip, plural } from '../common/words.ts';
import type { Chart, ChartState } from './chart.ts';
import { arrange, type Size } from './level.ts';

export const NAME_SIZE = 12;
export const NOTE_SIZE = 10.5;
export const LINE_HEIGHT = 13;
export const TITLE_HEIGHT = 24;
export const PADDING = 9;

/** The advance of a monospace font, in ems. Counting characters spares measuring them in the page. */
const MONO_ADVANCE = 0.61;

/** Coordinates are those of the top left corner, within the parent's box. */
export interface Box extends Size {
  readonly x: number;
  readonly y: number;
  /** A state's id, or "any state" of the parent. */
  readonly id: number | 'any';
  readonly name: string;
  readonly type: ChartState['type'] | 'any' | 'folded';
  /** The id of the box in which it starts. */
  readonly initial?: number;
  readonly notes: readonly string[];
  readonly boxes: readonly Box[];
  readonly arrows: readonly Arrow[];
}

export interface Arrow {
  readonly points: readonly Point[];
  readonly at: Point;
  readonly lines: readonly string[];
}

interface Link {
  readonly from: Box['id'];
  readonly to: Box['id'];
  readonly lines: readonly string[];
}

export function widthOf(lines: readonly string[], size: number): number {
  return (max(lines, (line) => line.length) ?? 0) * size * MONO_ADVANCE;
}

function wrap(text: string, columns: number): string[] {
  return (text.match(new RegExp(`\\S.{0,${columns}}(?=\\s|$)|\\S+`, 'g')) ?? []).map((line) =>
    clip(line, columns + 16),
  );
}

function leaf(id: Box['id'], type: Box['type'], name: string, notes: readonly string[] = []): Box {
  const box = { id, type, name, notes, x: 0, y: 0, boxes: [], arrows: [] };
  const width = Math.max(widthOf([name], NAME_SIZE), widthOf(notes, NOTE_SIZE)) + 2 * PADDING;
  return { ...box, width, height: TITLE_HEIGHT + notes.length * LINE_HEIGHT + (notes.length > 0 ? 3 : 0) };
}

export function scaleToFit({ width, height }: Size, room: Size): number {
  return Math.min(room.width / width, room.height / height);
}

function pathsFrom(state: ChartState, above: readonly ChartState[] = []): [number, ChartState[]][] {
  const path = [...above, state];
  return [[state.id, path], ...state.children.flatMap((child) => pathsFrom(child, path))];
}

/**
 * Lays each level out by itself, innermost first, across or down as fits `room` better. An arrow that crosses
 * levels joins the two boxes that are siblings, and its label names the states inside them.
 */
export function layOut(chart: Chart, isOpen: (state: ChartState) => boolean, room: Size): Box {
  const paths = new Map(pathsFrom(chart.root));

  function linksIn(state: ChartState, depth: number): Link[] {
    const crossing = chart.transitions.flatMap((transition) => {
      const [source, target] = [transition.source, transition.target].map((id) => paths.get(id) ?? []);
      const [from, to] = [source[depth + 1], target[depth + 1]];
      if (source[depth] !== state || target[depth] !== state || !to || from === to) return [];
      const inner = (word: string, path: readonly ChartState[]): string[] =>
        path.length > depth + 2 && isOpen(path[depth + 1]) ? [`${word} ${path.at(-1)?.name}`] : [];
      const ends = [...inner('from', source), ...inner('to', target)].join(' ');
      const lines = [...wrap(transition.label, 18), ...wrap(ends && `(${ends})`, 22)];
      return [{ from: from?.id ?? ('any' as const), to: to.id, lines }];
    });
    const merged = rollup(
      crossing,
      (same) => {
        const labels = [...new Map(same.map(({ lines }) => [lines.join(), lines])).values()];
        const lines = labels.length > 4 ? [...labels.slice(0, 3).flat(), `${labels.length - 3} more`] : labels.flat();
        return { from: same[0].from, to: same[0].to, lines };
      },
      ({ from, to }) => `${from} ${to}`,
    );
    return [...merged.values()];
  }

  function notesOn(state: ChartState, columns: number): string[] {
    const path = paths.get(state.id) ?? [];
    const restarts = chart.transitions.flatMap(({ source, target, label }) => {
      const ancestor = source === state.id && path.find(({ id }) => id === target);
      return ancestor ? wrap(`${label} restarts ${ancestor.name}`, columns) : [];
    });
    return [...wrap(state.handles.length > 0 ? `↻ ${state.handles.join(', ')}` : '', columns), ...restarts];
  }

  function boxOf(state: ChartState, depth: number): Box {
    const name = clip(state.name, 30);
    if (state.type === 'history') return leaf(state.id, state.type, `H ${name}`);
    if (state.type === 'deep-history') return leaf(state.id, state.type, `H* ${name}`);
    if (state.children.length === 0) return leaf(state.id, state.type, name, notesOn(state, 24));
    if (!isOpen(state)) return leaf(state.id, 'folded', name, [plural(pathsFrom(state).length - 1, 'state')]);
    const links = linksIn(state, depth);
    // dagre ranks a cycle from the first node that it is given.
    const children = sort(state.children, ({ id }) => id !== state.initial);
    const boxes = children.map((child) => boxOf(child, depth + 1));
    if (links.some(({ from }) => from === 'any')) boxes.push(leaf('any', 'any', 'any state'));
    const title = state.type === 'parallel' ? `${name} (all at once)` : name;
    const notes = notesOn(state, 44);
    const bare = depth === 0 && state.type !== 'parallel' && notes.length === 0;
    const header = bare ? { ...leaf(state.id, state.type, ''), height: 10 } : leaf(state.id, state.type, title, notes);
    const indexOf = (id: Box['id']): number => boxes.findIndex((box) => box.id === id);
    const edges = links.map(({ from, to, lines }) => ({
      from: indexOf(from),
      to: indexOf(to),
      width: widthOf(lines, NOTE_SIZE),
      height: lines.length * LINE_HEIGHT,
    }));
    const [across, down] = (['LR', 'TB'] as const).map((way) => arrange(boxes, edges, way, header.height + 3));
    // A whole chart that fits either way reads across.
    const excess = (size: Size): number => Math.max(depth === 0 ? 1 : 0, 1 / scaleToFit(size, room));
    const { width, height, corners, routes } = excess(down) < excess(across) ? down : across;
    return {
      ...header,
      initial: state.initial,
      width: Math.max(header.width, width),
      height,
      boxes: boxes.map((box, index) => ({ ...box, ...corners[index] })),
      arrows: links.map(({ lines }, index) => ({ lines, ...routes[index] })),
    };
  }

  return boxOf(chart.root, 0);
}
