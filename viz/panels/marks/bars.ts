import { select } from 'd3';
import { ROOT, type Side } from '../../../models/marks/document/document.ts';
import { arrowhead, type Block } from '../common/dom.ts';
import { clip } from '../common/words.ts';
import type { Figure, SpanRow } from './figure.ts';
import { COLUMN, GUTTER, glide, type Layer, xOf } from './geometry.ts';
import type { End } from './spans.ts';

export const BAR_ROW = 30;

/** From a column's centre to the side of its character. */
const REACH = 19;

function sideOf(figure: Figure, id: number, side: Side): number {
  // A boundary with nowhere to go has run off the text: `before` scans right, and `after` left.
  if (id === ROOT) return side === 'before' ? GUTTER + COLUMN * figure.slots.length + 6 : GUTTER - 4;
  return xOf(figure, figure.columns[id]) + (side === 'before' ? -REACH : REACH);
}

function write(group: Layer, className: string, x: number, y: number, text: string): Block<SVGTextElement> {
  return group.append('text').attr('class', className).attr('x', x).attr('y', y).text(text);
}

function bracket(x: number, edge: End['edge']): string {
  const lip = edge === 'start' ? 5 : -5;
  return `M${x + lip},-8h${-lip}v16h${lip}`;
}

function drawArrow(group: Layer, from: number, to: number, kind: 'moved' | 'slides'): void {
  const bend = { x: (from + to) / 2, y: -25 };
  const tip = { x: to, y: -9 };
  const arrow = group.append('g').attr('class', 'marks-rehoming').attr('data-kind', kind);
  arrow.append('path').attr('class', 'marks-arc').attr('d', `M${from},-9Q${bend.x},${bend.y} ${tip.x},${tip.y}`);
  arrow.append('path').attr('d', arrowhead(bend, tip, 7));
}

function drawEnd(group: Layer, figure: Figure, { edge, anchor, home, movedFrom, hasRecord }: End): void {
  const at = (id: number): number => sideOf(figure, id, anchor.side);
  const drawBracket = (id: number, faint: boolean): void => {
    const path = group.append('path').attr('class', 'marks-anchor').classed('marks-faint', faint);
    path.attr('d', bracket(at(id), edge));
  };
  drawBracket(anchor.id, !hasRecord);
  if (movedFrom !== undefined) {
    drawBracket(movedFrom, true);
    drawArrow(group, at(movedFrom), at(anchor.id), 'moved');
  }
  if (home !== undefined) drawArrow(group, at(anchor.id), at(home), 'slides');
}

/** A row a mark: a bar under what it covers, a bracket at each anchor, and an arrow where an anchor is rehomed. */
export function drawBars(layer: Layer, figure: Figure, top: number, duration: number): void {
  const rows = layer
    .selectAll<SVGGElement, SpanRow>('.marks-span')
    .data(figure.rows, ({ key }) => key)
    .join((enter) => {
      const row = enter.append('g').attr('class', 'marks-span');
      row.append('rect').attr('class', 'marks-bar').attr('y', -4).attr('height', 8).attr('rx', 2);
      row.append('g').attr('class', 'marks-ends');
      return row;
    })
    .classed('marks-twin', ({ ofTwin }) => ofTwin)
    .classed('marks-removes', ({ removes }) => removes)
    .classed('marks-differs', ({ differs, ofTwin }) => differs && !ofTwin);
  glide(rows, duration, { transform: (row) => `translate(0,${top + BAR_ROW * (figure.rows.indexOf(row) + 0.6)})` });

  const left = ({ extent }: SpanRow): number =>
    sideOf(figure, extent?.covers?.[0] ?? extent?.ends[0].anchor.id ?? ROOT, 'before') + 3;
  const width = (row: SpanRow): number =>
    row.extent?.covers ? sideOf(figure, row.extent.covers[1], 'after') - 3 - left(row) : 0;
  glide(rows.select<SVGRectElement>('.marks-bar'), duration, { x: left, width });

  rows.select<SVGGElement>('.marks-ends').each(function ({ name, id, ofTwin, differs, extent }) {
    const group = select(this).text('');
    for (const end of extent?.ends ?? []) drawEnd(group, figure, end);
    if (!extent) write(group, 'marks-remark', GUTTER + 8, 4, 'dropped by a cut');
    const heading = group.append('g').attr('class', 'marks-heading');
    heading
      .append('rect')
      .attr('class', 'marks-backing')
      .attr('y', -15)
      .attr('height', BAR_ROW)
      .attr('width', GUTTER - 8);
    const text = ofTwin ? 'in the twin' : `${differs ? '≠ ' : ''}${clip(name, differs ? 8 : 10)}`;
    const empty = extent && !extent.covers;
    const label = write(heading, 'marks-label', GUTTER - 12, empty ? -1 : 4, text);
    if (!ofTwin) label.append('tspan').attr('class', 'marks-id').attr('dx', 2).text(id);
    if (empty) write(heading, 'marks-empty', GUTTER - 12, 10, 'covers nothing');
  });
}
