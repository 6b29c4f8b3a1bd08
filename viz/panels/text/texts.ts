import type { ObjectView } from '../../../models/kit/objects/view.ts';
import type { ReadChar } from '../../../models/marks/document/read.ts';
import { add, type Block } from '../common/dom.ts';
import type { Card } from './card.ts';
import type { Cell, Comparison } from './comparison.ts';
import './texts.css';

export const TWIN_HINT =
  'A twin gets the same edits but never compacts. Both should read the same. B2 is B’s second op.';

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

/** A replica's card in a `.text-cards`, with its heading. */
export function drawCard(
  parent: Block,
  { replica, status, standing, divergence }: Card,
  differs: boolean,
  failed: boolean,
): Block {
  const flaws = [differs && '≠ twin', failed && '✕ failed', divergence && `≠ ${divergence.peer}`].filter(Boolean);
  const isOut = standing !== undefined && standing.kind !== 'member';
  const card = add(parent, 'div', 'text-card').attr('data-replica', replica);
  card.classed('text-differs', flaws.length > 0).classed('text-outside', isOut);
  const heading = add(card, 'div', 'text-heading');
  add(heading, 'strong', '', replica);
  if (standing) add(heading, 'span', `text-standing ${isOut ? 'warn' : ''}`, standing.text);
  else add(heading, 'span', 'muted', status);
  // Never green: to read as its twin does is only one of the things that are asked of a replica.
  if (flaws.length > 0) add(heading, 'span', 'chip bad', flaws.join(', '));
  else add(heading, 'span', 'text-same muted', '= twin');
  if (standing) add(card, 'p', 'text-status muted', status);
  if (divergence) add(card, 'p', 'text-difference', divergence.text);
  return card;
}

export type Upkeep = Pick<ObjectView<unknown>, 'size' | 'failure'>;

/** What a library threw, and the history that it keeps, on one scale for `all`. */
export function drawUpkeep(card: Block, { size, failure }: Upkeep, all: readonly Upkeep[]): void {
  if (failure !== null) add(card, 'p', 'text-difference', `The library threw: ${failure}`);
  const greatest = Math.max(...all.flatMap((other) => Object.values(other.size)));
  if (greatest === 0) return;
  const sizes = add(card, 'div', 'text-sizes');
  for (const [label, value] of Object.entries({ 'history kept': size.subject, 'by its twin': size.twin })) {
    add(sizes, 'span', 'muted', label);
    add(add(sizes, 'span', ''), 'div', 'text-bar').style('width', `${(100 * value) / greatest}%`);
    add(sizes, 'span', 'text-size', value.toLocaleString('en'));
  }
}

/** A replica's text over its twin's. */
export function drawComparison(parent: Block, comparison: Comparison, failed = false): Block {
  const { cells, hiddenBefore, hiddenAfter, differences } = comparison;
  const differs = differences.length > 0;
  const card = drawCard(parent, comparison, differs, failed);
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
