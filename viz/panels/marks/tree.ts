import { max } from 'd3';
import type { Figure } from './figure.ts';
import { COLUMN, GUTTER, glide, type Layer, xOf } from './geometry.ts';
import type { Slot, Status } from './records.ts';

const ROW = 46;
const TOP = 38;
const HALF = 13;
const ROOT_X = GUTTER - 22;

const CAPTIONS: Record<Status, string> = {
  live: '',
  dead: 'deleted',
  retained: 'kept',
  dropped: 'dropped',
  lost: 'lost',
  awaited: 'on its way',
};

const MEANINGS: Record<Status, string> = {
  live: 'is in the text',
  dead: 'is deleted, and its record is still there',
  retained: 'is deleted, and a cut has kept its record',
  dropped: 'is deleted, and a cut has dropped its record',
  lost: 'is in the twin’s text, but has no record here',
  awaited: 'was declared at the cut, and has not arrived',
};

export const describeSlot = ({ glyph, id, status }: Slot): string => `“${glyph}” (id ${id}) ${MEANINGS[status]}`;

/** Draws the coordinate tree, a column a record. Returns its height. */
export function drawTree(layer: Layer, figure: Figure, bottom: (height: number) => number, duration: number): number {
  const { slots, columns, focus, hiddenBefore } = figure;
  const rows = [...new Set([0, ...slots.map(({ row }) => row)])].sort((first, second) => first - second);
  const x = ({ id }: Slot): number => xOf(figure, columns[id]);
  const y = ({ row }: Pick<Slot, 'row'>): number => TOP + ROW * rows.indexOf(row);
  const height = (max(slots, y) ?? TOP) + HALF + 18;
  const joined = <TElement extends Element>(tag: string, name: string, data: readonly Slot[]) =>
    layer
      .selectAll<SVGGElement, string>(`g.marks-${name}s`)
      .data([name])
      .join('g')
      .attr('class', `marks-${name}s`)
      .selectAll<TElement, Slot>(`.marks-${name}`)
      .data(data, ({ id }) => id)
      .join<TElement>(tag)
      .attr('class', `marks-${name}`)
      .attr('data-status', ({ status }) => status);

  glide(joined('path', 'guide', slots), duration, {
    d: (slot) => `M${x(slot)},${y(slot) + HALF + 16}V${bottom(height)}`,
  });

  const linked = slots.filter(({ link }) => link);
  const parentOf = (slot: Slot): { x: number; y: number } => {
    const parent = slots[columns[slot.link?.parent ?? 0]];
    if (parent) return { x: x(parent), y: y(parent) };
    return { x: ROOT_X, y: hiddenBefore > 0 ? y(slot) : TOP };
  };
  const edges = joined('path', 'edge', linked).classed('marks-frozen', ({ link }) => !!link?.frozen);
  glide(edges, duration, {
    d: (slot) => {
      const from = parentOf(slot);
      const bend = Math.min(8, y(slot) - from.y);
      return `M${from.x},${from.y}H${x(slot) - bend}q${bend},0 ${bend},${bend}V${y(slot)}`;
    },
  });

  const deltas = joined('text', 'delta', linked).classed('marks-frozen', ({ link }) => !!link?.frozen);
  deltas.text(({ link }) => `+${link?.delta}`);
  const hangs = (slot: Slot): boolean => y(slot) > parentOf(slot).y;
  deltas.attr('text-anchor', (slot) => (hangs(slot) ? 'start' : 'middle'));
  glide(deltas, duration, { x: (slot) => x(slot) + (hangs(slot) ? 4 : 0), y: (slot) => y(slot) - HALF - 4 });

  const groupEnds = linked.filter((slot) => slot.link?.frozen && !hangs(slot));
  glide(joined('text', 'freeze', groupEnds).text('frozen'), duration, { x, y: (slot) => y(slot) - HALF - 15 });

  const nodes = joined<SVGGElement>('g', 'record', slots).classed('marks-focus', ({ id }) => id === focus);
  const fresh = nodes.filter(':empty');
  fresh.append('title');
  fresh
    .append('rect')
    .attr('x', -HALF)
    .attr('y', -HALF)
    .attr('width', 2 * HALF)
    .attr('height', 2 * HALF)
    .attr('rx', 5);
  fresh.append('text').attr('class', 'marks-glyph').attr('y', 5.5);
  fresh.append('path').attr('class', 'marks-strike').attr('d', 'M-9,9L9,-9');
  fresh
    .append('text')
    .attr('class', 'marks-id')
    .attr('x', HALF + 2)
    .attr('y', HALF + 1);
  fresh
    .append('text')
    .attr('class', 'marks-caption')
    .attr('y', HALF + 12);
  nodes.select('title').text(describeSlot);
  nodes
    .select('.marks-glyph')
    .text(({ glyph }) => glyph)
    .attr('font-size', ({ glyph }) => (glyph.startsWith('U+') ? 7 : 16));
  nodes.select('.marks-id').text(({ id }) => id);
  nodes.select('.marks-caption').text(({ status }) => CAPTIONS[status]);
  glide(nodes, duration, { transform: (slot) => `translate(${x(slot)},${y(slot)})` });

  const ends = [
    { x: ROOT_X - 5, anchor: 'end', text: hiddenBefore > 0 ? `${hiddenBefore} more…` : 'start' },
    { x: GUTTER + COLUMN * slots.length, anchor: 'start', text: figure.hiddenAfter ? `…${figure.hiddenAfter}` : '' },
  ];
  layer
    .selectAll('.marks-limit')
    .data(ends)
    .join('text')
    .attr('class', 'marks-limit')
    .attr('x', (end) => end.x)
    .attr('y', TOP + 4)
    .attr('text-anchor', ({ anchor }) => anchor)
    .text(({ text }) => text);
  return height;
}
