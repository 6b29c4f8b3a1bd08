import { curveBasis, line, select } from 'd3';
import type { Drawing } from '../../panel.ts';
import { arrowhead, type Block } from '../common/dom.ts';
import { activeIn, type ChartState, innermost } from './chart.ts';
import {
  type Arrow,
  type Box,
  LINE_HEIGHT,
  layOut,
  NAME_SIZE,
  NOTE_SIZE,
  PADDING,
  scaleToFit,
  TITLE_HEIGHT,
  widthOf,
} from './layout.ts';
import type { Size } from './level.ts';
import type { MachineStep } from './machines.source.ts';

/** Below this a chart scrolls, and shrinks no further. */
const SMALLEST_SCALE = 0.82;

/** A chart of more states is not even laid out to see whether it fits. */
const LARGE = 20;

const sizeOf = ({ children }: ChartState): number => children.reduce((sum, child) => sum + sizeOf(child), 1);

const curve = line<Arrow['points'][number]>(
  ({ x }) => x,
  ({ y }) => y,
).curve(curveBasis);

function drawArrow(parent: Block<SVGGElement>, { points }: Arrow): void {
  const group = parent.append('g').attr('class', 'machines-arrow');
  group.append('path').attr('class', 'machines-shaft').attr('d', curve(points));
  group.append('path').attr('d', arrowhead(points[points.length - 2], points[points.length - 1]));
}

function drawLabel(parent: Block<SVGGElement>, { lines, at }: Arrow): void {
  const [width, height] = [widthOf(lines, NOTE_SIZE), lines.length * LINE_HEIGHT];
  const group = parent.append('g').attr('class', 'machines-label').attr('font-size', NOTE_SIZE);
  group.attr('transform', `translate(${at.x},${at.y - height / 2})`);
  const backing = group.append('rect').attr('x', -width / 2);
  backing.attr('width', width).attr('height', height);
  const texts = group.selectAll('text').data(lines).join('text');
  texts.attr('y', (_, index) => 10 + index * LINE_HEIGHT).text(String);
}

/** The dot and arrow on the state in which its parent starts. */
function drawStart(parent: Block<SVGGElement>, { x, y }: Box): void {
  const group = parent.append('g').attr('class', 'machines-start').attr('transform', `translate(${x},${y})`);
  group.append('circle').attr('cx', -8).attr('cy', -3).attr('r', 3);
  group.append('path').attr('class', 'machines-shaft').attr('d', 'M-8,-3q0,10 7,10');
  group.append('path').attr('d', arrowhead({ x: -5, y: 6 }, { x: 0, y: 7 }, 5));
}

export function drawBox(parent: Block<SVGGElement>, box: Box): void {
  const { width, height, type } = box;
  const group = parent.append('g').attr('transform', `translate(${box.x},${box.y})`);
  const shape = group.append('g').datum(box).attr('class', 'machines-state');
  shape.attr('data-type', type).attr('data-name', box.name);
  const round = type === 'any' || type.endsWith('history');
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
  const initial = box.boxes.find(({ id }) => id === box.initial);
  if (initial) drawStart(group, initial);
  for (const arrow of box.arrows) drawArrow(group, arrow);
  for (const arrow of box.arrows) drawLabel(group, arrow);
}

function scrollTo(viewport: HTMLElement, target: Element, smooth: boolean): void {
  const [outer, inner] = [viewport.getBoundingClientRect(), target.getBoundingClientRect()];
  const gap = (start: 'left' | 'top', end: 'right' | 'bottom'): number =>
    inner[start] >= outer[start] && inner[end] <= outer[end]
      ? 0
      : (inner[start] + inner[end] - outer[start] - outer[end]) / 2;
  viewport.scrollBy({ left: gap('left', 'right'), top: gap('top', 'bottom'), behavior: smooth ? 'smooth' : 'instant' });
}

/** The outermost active box that fits, or else the innermost that has states in it, with the way to it as its name. */
function closeUp(box: Box, active: ReadonlySet<Box['id']>, room: Size, above: readonly string[] = []): Box {
  const [inner, another] = box.boxes.filter(({ id }) => active.has(id));
  const path = box.id === 0 ? [] : [...above, box.name];
  if (scaleToFit(box, room) < SMALLEST_SCALE && !another && inner?.boxes.length)
    return closeUp(inner, active, room, path);
  const name = path.join(' › ') || box.name;
  return { ...box, x: 0, y: 0, name, width: Math.max(box.width, widthOf([name], NAME_SIZE) + 2 * PADDING) };
}

/**
 * Draws a chart anew only when its shape changes. From step to step it only moves the light. Of a chart too large for
 * the box it shows the part around the active state, unless `whole`. The function returned says if it is too large.
 */
export function statechartView(
  viewport: HTMLElement,
): (machine: MachineStep, whole: boolean, drawing: Drawing) => boolean {
  const svg = select(viewport).append('svg').attr('role', 'img');
  const layouts = new Map<string, Box>();
  let drawn: Box | undefined;

  return ({ actor, chart, before, after }, whole, { duration }) => {
    const [was, active] = [before, after].map(({ value }) => new Set<Box['id']>(activeIn(chart.root, value)));
    const room = {
      width: viewport.offsetWidth - 8,
      height: Number.parseFloat(getComputedStyle(viewport).maxHeight) - 6,
    };
    const cached = (part: unknown, make: () => Box): Box => {
      const key = JSON.stringify([actor, chart.root.name, sizeOf(chart.root), room, part]);
      const box = layouts.get(key) ?? make();
      layouts.set(key, box);
      return box;
    };
    const entire = (): Box => cached('whole', () => layOut(chart, () => true, room));
    const large = sizeOf(chart.root) > LARGE || scaleToFit(entire(), room) < SMALLEST_SCALE;
    const opened = (state: ChartState): number[] =>
      state.children.length > 0 && active.has(state.id) ? [state.id, ...state.children.flatMap(opened)] : [];
    const around = (): Box =>
      closeUp(
        layOut(chart, ({ id }) => active.has(id), room),
        active,
        room,
      );
    const box = large && !whole ? cached(opened(chart.root), around) : entire();
    if (box !== drawn) {
      drawn = box;
      const scale = Math.max(SMALLEST_SCALE, Math.min(1.1, scaleToFit(box, room)));
      svg.attr('viewBox', `-2 -2 ${box.width + 4} ${box.height + 4}`);
      svg.attr('width', (box.width + 4) * scale).attr('height', (box.height + 4) * scale);
      svg.selectChildren().remove();
      drawBox(svg.append('g'), box);
    }

    svg.attr('aria-label', `Statechart of ${actor}, now in ${innermost(after.value).join(', ') || 'its only state'}`);
    const states = svg.selectAll<SVGGElement, Box>('.machines-state');
    states.attr('data-light', ({ id, boxes }) => {
      if (active.has(id)) return boxes.length > 0 ? 'within' : 'active';
      return was.has(id) && boxes.length === 0 ? 'left' : null;
    });
    const lit = states.filter('[data-light=active]');
    const focus = lit.filter(({ id }) => !was.has(id)).node() ?? lit.node();
    if (focus) scrollTo(viewport, focus, duration > 0);
    return large;
  };
}
