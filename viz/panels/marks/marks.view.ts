import { select } from 'd3';
import type { Drawing, PanelView } from '../../panel.ts';
import { add, type Block, scroller } from '../common/dom.ts';
import { actorPicker } from '../common/picker.ts';
import { plural } from '../common/words.ts';
import { drawComparison, TWIN_HINT } from '../text/texts.ts';
import { BAR_ROW, drawBars } from './bars.ts';
import type { Figure } from './figure.ts';
import { COLUMN, GUTTER, xOf } from './geometry.ts';
import type { MarksData } from './marks.source.ts';
import { describeSlot, drawTree } from './tree.ts';
import '../common/panels.css';
import './marks.css';

/** A figure shrinks to fit its box, and scrolls once it is this small. */
const SMALLEST_SCALE = 0.85;
const LARGEST_SCALE = 1.12;
const SMALLEST_WIDTH = 210;

const HINT = 'A line joins a character to the one it was typed after. The greatest + reads first. A lower id is older.';

function figureView(viewport: Block): (figure: Figure, duration: number) => void {
  const svg = viewport.append('svg').attr('role', 'img');
  const [tree, bars] = [svg.append('g'), svg.append('g')];
  const element = viewport.node() as HTMLElement;
  let replica: string | undefined;
  let scale = 1;
  viewport.on('scroll', () => svg.style('--scrolled', `${element.scrollLeft / scale}px`));

  return (figure, wanted) => {
    // One replica's records must not be seen to turn into another's.
    const duration = figure.replica === replica ? wanted : 0;
    replica = figure.replica;
    svg.style('--duration', `${duration}ms`);
    const below = BAR_ROW * figure.rows.length;
    const top = drawTree(tree, figure, (height) => height + below, duration);
    drawBars(bars, figure, top, duration);
    const width = Math.max(SMALLEST_WIDTH, GUTTER + COLUMN * figure.slots.length + (figure.hiddenAfter ? 44 : 16));
    scale = Math.max(SMALLEST_SCALE, Math.min(LARGEST_SCALE, (element.clientWidth - 1) / width));
    const height = top + below + 2;
    svg.attr('viewBox', `0 0 ${width} ${height}`);
    svg.attr('width', width * scale).attr('height', height * scale);
    svg.attr('aria-label', `Records of ${replica}: ${figure.slots.map(describeSlot).join('; ') || 'none'}`);

    if (figure.focus === undefined || !(figure.focus in figure.columns)) return;
    const offset = scale * xOf(figure, figure.columns[figure.focus]) - element.scrollLeft;
    if (offset > GUTTER * scale && offset < element.clientWidth - COLUMN / 2) return;
    element.scrollBy({ left: offset - element.clientWidth / 2, behavior: duration > 0 ? 'smooth' : 'instant' });
  };
}

function drawNotes(root: Block, { notes, hiddenMarks }: Figure): void {
  root.text('');
  if (hiddenMarks > 0) add(root, 'p', 'muted', `${plural(hiddenMarks, 'more mark')} not shown.`);
  for (const { lead, text } of notes) {
    const line = add(root, 'p', '');
    add(line, 'strong', '', `${lead} `);
    add(line, 'span', '', text);
  }
}

const view: PanelView<MarksData> = {
  id: 'marks',
  mount(root) {
    const panel = add(select(root), 'div', 'panel-body marks');
    const [left, right] = [add(panel, 'div', 'marks-side'), add(panel, 'div', 'marks-side')];
    const texts = add(left, 'div', 'text-cards');
    add(left, 'p', 'panel-hint muted', TWIN_HINT);
    let redraw = (): void => {};
    const heading = add(right, 'div', 'panel-heading');
    const title = add(heading, 'span', '');
    const pick = actorPicker(add(heading, 'div', ''), () => redraw());
    const drawFigure = figureView(scroller(right, 'marks-figure', 'Records and marks'));
    const notes = add(right, 'div', 'marks-notes');
    add(right, 'p', 'panel-hint muted', HINT);

    function draw(data: MarksData, drawing: Drawing): void {
      redraw = () => draw(data, { ...drawing, duration: 0 });
      const replicas = data.figures.map(({ replica }) => replica);
      const shown = pick(replicas, data.lead);
      const figure = data.figures.find(({ replica }) => replica === shown) ?? data.figures[0];
      panel.classed('panel-narrow', drawing.width < 640);
      title.text(`What ${shown} stores`);
      texts.text('');
      for (const comparison of data.texts) drawComparison(texts, comparison);
      drawFigure(figure, drawing.duration);
      drawNotes(notes, figure);
    }
    return draw;
  },
};

export default view;
