import { curveBasis, line, select } from 'd3';
import type { Drawing } from '../../panel.ts';
import { arrowhead, type Block } from '../common/dom.ts';
import { activeIn, type ChartState, wordsFor } from './chart.ts';
import { type Arrow, type Box, LINE_HEIGHT, layOut, NAME_SIZE, NOTE_SIZE, PADDING, TITLE_HEIGHT } from './layout.ts';
import type { Machine } from './machines.source.ts';

/** Below this a chart scrolls, and shrinks no further. */
const SMALLEST_SCALE = 0.85;
const HEIGHT = 290;

const curve = line<Arrow['points'][number]>(
  ({ x }) => x,
  ({ y }) => y,
).curve(curveBasis);

function drawArrow(parent: Block<SVGGElement>, arrow: Arrow): void {
  const { points, lines, at } = arrow;
  const group = parent.append('g').datum(arrow).attr('class', 'machines-arrow');
  group.append('path').attr('class', 'machines-shaft').attr('d', curve(points));
  group.append('path').attr('d', arrowhead(points[points.length - 2], points[points.length - 1]));
  lines.forEach((text, index) => {
    const y = at.y + (index - (lines.length - 1) / 2) * LINE_HEIGHT + 3.5;
    group.append('text').attr('x', at.x).attr('y', y).attr('font-size', NOTE_SIZE).text(text);
  });
}

function drawBox(parent: Block<SVGGElement>, box: Box): void {
  const { width, height, type } = box;
  const group = parent.append('g').attr('transform', `translate(${box.x},${box.y})`);
  const shape = group.append('g').datum(box).attr('class', 'machines-state');
  shape.attr('data-type', type).attr('data-name', box.name);
  const round = type === 'start' || type === 'any' || type.endsWith('history');
  const outline = (inset: number): void => {
    const rect = shape.append('rect').attr('class', 'machines-outline').attr('x', inset).attr('y', inset);
    rect.attr('width', width - 2 * inset).attr('height', height - 2 * inset);
    rect.attr('rx', round ? height / 2 : 6 - inset);
  };
  outline(0);
  if (type === 'final') outline(3);
  const write = (text: string, y: number, size: number) =>
    shape.append('text').attr('x', PADDING).attr('y', y).attr('font-size', size).text(text);
  write(box.name, 16, NAME_SIZE).attr('class', 'machines-name');
  for (const [index, note] of box.notes.entries()) write(note, TITLE_HEIGHT + 7 + index * LINE_HEIGHT, NOTE_SIZE);
  for (const inner of box.boxes) drawBox(group, inner);
  for (const arrow of box.arrows) drawArrow(group, arrow);
}

function scrollTo(viewport: HTMLElement, target: Element, smooth: boolean): void {
  const [outer, inner] = [viewport.getBoundingClientRect(), target.getBoundingClientRect()];
  const gap = (start: 'left' | 'top', end: 'right' | 'bottom'): number =>
    inner[start] >= outer[start] && inner[end] <= outer[end]
      ? 0
      : (inner[start] + inner[end] - outer[start] - outer[end]) / 2;
  viewport.scrollBy({ left: gap('left', 'right'), top: gap('top', 'bottom'), behavior: smooth ? 'smooth' : 'instant' });
}

/** Draws a chart anew only when its shape changes. From step to step it only moves the light. */
export function statechartView(viewport: HTMLElement): (machine: Machine, folded: boolean, drawing: Drawing) => void {
  const svg = select(viewport).append('svg').attr('role', 'img');
  const layouts = new Map<string, Box>();
  let drawn: Box | undefined;

  return ({ actor, chart, before, after }, folded, { duration }) => {
    const [was, active] = [before, after].map(({ value }) => new Set<Box['id']>(activeIn(chart.root, value)));
    const room = { width: viewport.offsetWidth - 4, height: HEIGHT };
    const isOpen = ({ id }: ChartState): boolean => !folded || active.has(id);
    const opened = (state: ChartState): number[] =>
      state.children.length > 0 && isOpen(state) ? [state.id, ...state.children.flatMap(opened)] : [];
    const key = JSON.stringify([actor, room.width, opened(chart.root)]);
    const box = layouts.get(key) ?? layOut(chart, isOpen, room);
    layouts.set(key, box);
    if (box !== drawn) {
      drawn = box;
      const scale = Math.max(SMALLEST_SCALE, Math.min(1.1, room.width / (box.width + 4), HEIGHT / box.height));
      svg.attr('viewBox', `-2 -2 ${box.width + 4} ${box.height + 4}`);
      svg.attr('width', (box.width + 4) * scale).attr('height', (box.height + 4) * scale);
      svg.selectChildren().remove();
      drawBox(svg.append('g'), box);
    }

    svg.attr('aria-label', `Statechart of ${actor}, now in ${wordsFor(after.value) || 'its only state'}`);
    const states = svg.selectAll<SVGGElement, Box>('.machines-state');
    states.attr('data-light', ({ id, boxes }) => {
      if (active.has(id)) return boxes.length > 0 ? 'within' : 'active';
      return was.has(id) && boxes.length === 0 ? 'left' : null;
    });
    svg
      .selectAll<SVGGElement, Arrow>('.machines-arrow')
      .classed('machines-taken', ({ transitions }) =>
        transitions.some(({ source, target }) => was.has(source) && !was.has(target) && active.has(target)),
      );
    const lit = states.filter('[data-light=active]');
    const focus = lit.filter(({ id }) => !was.has(id)).node() ?? lit.node();
    if (focus) scrollTo(viewport, focus, duration > 0);
  };
}
