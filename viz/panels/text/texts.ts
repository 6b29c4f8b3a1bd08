import type { ReadChar } from '../../../models/marks/document/read.ts';
import { add, type Block } from '../common/dom.ts';
import type { Cell, Comparison } from './comparison.ts';
import './texts.css';

export const TWIN_HINT = 'A twin gets the same edits but never compacts. Both should read the same.';

/** Any other type of mark shows as its initial. */
const STYLED = ['bold', 'italic', 'link'];

function drawLetter(column: Block, letter: ReadChar | undefined): void {
  const marks = letter?.marks ?? [];
  const box = add(column, 'span', 'text-letter').attr('title', marks.join(', ') || null);
  box.attr('data-marks', marks.join(' ') || null);
  add(box, 'span', 'text-glyph', letter?.char ?? '');
  const initials = marks.filter((type) => !STYLED.includes(type)).map((type) => [...type][0]);
  if (initials.length > 0) add(box, 'span', 'text-tag', initials.join(''));
}

function spoken(cells: readonly Cell[], side: 'own' | 'twin'): string {
  const letters = cells.flatMap((cell) => cell[side] ?? []);
  return letters.map(({ char, marks }) => (marks.length > 0 ? `${char} (${marks.join(', ')})` : char)).join(' ');
}

/** A replica's text over its twin's, as a card in a `.text-cards`. */
export function drawComparison(parent: Block, comparison: Comparison, failed = false): Block {
  const { replica, status, cells, hiddenBefore, hiddenAfter, differences } = comparison;
  const differs = differences.length > 0;
  const card = add(parent, 'div', 'text-card')
    .attr('data-replica', replica)
    .classed('text-differs', differs || failed);
  const heading = add(card, 'div', 'text-heading');
  add(heading, 'strong', '', replica);
  add(heading, 'span', 'muted', status);
  if (differs || failed) add(heading, 'span', 'chip bad', differs ? '≠ differs' : '✕ failed');
  else add(heading, 'span', 'text-same', '= same');

  const rows = add(card, 'div', 'text-rows').attr('role', 'img');
  rows.attr('aria-label', `Reads: ${spoken(cells, 'own') || 'nothing'}. Twin: ${spoken(cells, 'twin') || 'nothing'}.`);
  const labels = add(rows, 'span', 'text-column text-labels muted');
  add(labels, 'span', '', 'reads');
  add(labels, 'span', '', 'twin');
  const strip = add(rows, 'span', 'text-strip');
  const aside = (text: string): unknown => add(strip, 'span', 'text-aside muted', text);
  if (hiddenBefore > 0) aside(`${hiddenBefore} more…`);
  for (const cell of cells) {
    const column = add(strip, 'span', 'text-column').classed('text-wrong', cell.differs);
    drawLetter(column, cell.own);
    drawLetter(column, cell.twin);
  }
  if (hiddenAfter > 0) aside(`…${hiddenAfter} more`);
  if (cells.length === 0) aside('no text');
  if (differs) add(card, 'p', 'text-difference', differences.join(' '));
  return card;
}
