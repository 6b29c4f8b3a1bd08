import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel, type Point } from '@dagrejs/dagre';
import { least, max, rollup } from 'd3';
import { MONO_ADVANCE } from '../common/dom.ts';
import { clip, plural } from '../common/words.ts';
import type { Chart, ChartState, ChartTransition } from './chart.ts';

export const NAME_SIZE = 12;
export const NOTE_SIZE = 10.5;
export const LINE_HEIGHT = 13;
export const TITLE_HEIGHT = 24;
export const PADDING = 9;

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** Coordinates are those of the top left corner, within the parent's box. */
export interface Box extends Size {
  x: number;
  y: number;
  /** A state's id, or the dot that starts a region, or "any state" in it. */
  readonly id: number | 'start' | 'any';
  readonly name: string;
  readonly type: ChartState['type'] | 'start' | 'any' | 'folded';
  readonly notes: readonly string[];
  readonly boxes: readonly Box[];
  readonly arrows: readonly Arrow[];
}

export interface Arrow {
  readonly points: readonly Point[];
  readonly at: Point;
  readonly lines: readonly string[];
  readonly transitions: readonly ChartTransition[];
}

interface Link {
  readonly from: Box['id'];
  readonly to: Box['id'];
  readonly lines: readonly string[];
  readonly transitions: readonly ChartTransition[];
}

function widthOf(lines: readonly string[], size: number): number {
  return (max(lines, (line) => line.length) ?? 0) * size * MONO_ADVANCE;
}

function wrap(text: string, columns: number): string[] {
  return (text.match(new RegExp(`\\S.{0,${columns}}(?=\\s|$)|\\S+`, 'g')) ?? []).map((line) => clip(line, 34));
}

function leaf(id: Box['id'], type: Box['type'], name: string, notes: readonly string[] = []): Box {
  const box = { id, type, name, notes, x: 0, y: 0, boxes: [], arrows: [] };
  if (type === 'start') return { ...box, width: 9, height: 9 };
  const width = Math.max(widthOf([name], NAME_SIZE), widthOf(notes, NOTE_SIZE)) + 2 * PADDING;
  return { ...box, width, height: TITLE_HEIGHT + notes.length * LINE_HEIGHT + (notes.length > 0 ? 3 : 0) };
}

/** Places the boxes and links of one level. */
function arrange(boxes: readonly Box[], links: readonly Link[], rankdir: 'LR' | 'TB', top: number) {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  graph.setGraph({ rankdir, nodesep: 12, edgesep: 10, ranksep: rankdir === 'LR' ? 26 : 20, marginx: PADDING });
  for (const { id, width, height } of boxes) graph.setNode(`n${id}`, { width, height });
  for (const { from, to, lines } of links) {
    const size = { width: widthOf(lines, NOTE_SIZE), height: lines.length * LINE_HEIGHT };
    graph.setEdge(`n${from}`, `n${to}`, { ...size, labelpos: 'c' });
  }
  layout(graph);
  const shift = ({ x = 0, y = 0 }: Partial<Point>): Point => ({ x, y: y + top });
  const arrows = links.map(({ from, to, lines, transitions }) => {
    const edge = graph.edge(`n${from}`, `n${to}`);
    return { lines, transitions, at: shift(edge), points: (edge.points ?? []).map(shift) };
  });
  // dagre's own bounds leave out an arrow that bends round the outermost box.
  const bends = arrows.flatMap(({ points }) => points);
  return {
    width: Math.max(graph.graph().width ?? 0, (max(bends, ({ x }) => x) ?? 0) + PADDING),
    height: Math.max((graph.graph().height ?? 0) + top, max(bends, ({ y }) => y) ?? 0) + PADDING,
    arrows,
    boxes: boxes.map((box) => {
      const centre = shift(graph.node(`n${box.id}`));
      return { ...box, x: centre.x - box.width / 2, y: centre.y - box.height / 2 };
    }),
  };
}

function routesFrom(state: ChartState, above: readonly ChartState[] = []): [number, ChartState[]][] {
  const route = [...above, state];
  return [[state.id, route], ...state.children.flatMap((child) => routesFrom(child, route))];
}

/**
 * Lays each level out by itself, innermost first, across or down as fits `room` better. An arrow that crosses
 * levels joins the two boxes that are siblings, and its label names the states inside them.
 */
export function layOut(chart: Chart, isOpen: (state: ChartState) => boolean, room: Size): Box {
  const routes = new Map(routesFrom(chart.root));

  function linksIn(state: ChartState, depth: number): Link[] {
    const crossing = chart.transitions.flatMap((transition) => {
      const [source, target] = [transition.source, transition.target].map((id) => routes.get(id) ?? []);
      const [from, to] = [source[depth + 1], target[depth + 1]];
      if (source[depth] !== state || target[depth] !== state || !to || from === to) return [];
      const inner = (word: string, route: readonly ChartState[]): string[] =>
        route.length > depth + 2 && isOpen(route[depth + 1]) ? [`${word} ${route.at(-1)?.name}`] : [];
      const ends = [...inner('from', source), ...inner('to', target)].join(' ');
      const lines = [...wrap(transition.label, 18), ...wrap(ends && `(${ends})`, 22)];
      return [{ from: from?.id ?? ('any' as const), to: to.id, lines, transition }];
    });
    const merged = rollup(
      crossing,
      (same) => {
        const labels = [...new Map(same.map(({ lines }) => [lines.join(), lines])).values()];
        const lines = labels.length > 4 ? [...labels.slice(0, 3).flat(), `${labels.length - 3} more`] : labels.flat();
        return { ...same[0], lines, transitions: same.map(({ transition }) => transition) };
      },
      ({ from, to }) => `${from} ${to}`,
    );
    const start: Link[] =
      state.initial === undefined ? [] : [{ from: 'start', to: state.initial, lines: [], transitions: [] }];
    return [...start, ...merged.values()];
  }

  function notesOn(state: ChartState, columns: number): string[] {
    const route = routes.get(state.id) ?? [];
    const restarts = chart.transitions.flatMap(({ source, target, label }) => {
      const ancestor = source === state.id && route.find(({ id }) => id === target);
      return ancestor ? wrap(`${label} restarts ${ancestor.name}`, columns) : [];
    });
    return [...wrap(state.handles.length > 0 ? `↻ ${state.handles.join(', ')}` : '', columns), ...restarts];
  }

  function boxOf(state: ChartState, depth: number): Box {
    const name = clip(state.name, 30);
    if (state.type === 'history') return leaf(state.id, state.type, `H ${name}`);
    if (state.type === 'deep-history') return leaf(state.id, state.type, `H* ${name}`);
    if (state.children.length === 0) return leaf(state.id, state.type, name, notesOn(state, 24));
    if (!isOpen(state)) return leaf(state.id, 'folded', name, [plural(routesFrom(state).length - 1, 'state')]);
    const links = linksIn(state, depth);
    const boxes = state.children.map((child) => boxOf(child, depth + 1));
    if (links.some(({ from }) => from === 'start')) boxes.unshift(leaf('start', 'start', ''));
    if (links.some(({ from }) => from === 'any')) boxes.push(leaf('any', 'any', 'any state'));
    const title = state.type === 'parallel' ? `${name} (all at once)` : name;
    const header = leaf(state.id, state.type, title, notesOn(state, 44));
    const options = (['LR', 'TB'] as const).map((direction) => arrange(boxes, links, direction, header.height + 2));
    const body = least(options, ({ width, height }) => Math.max(width / room.width, height / room.height));
    return { ...header, ...body, width: Math.max(header.width, body?.width ?? 0) };
  }

  return boxOf(chart.root, 0);
}
