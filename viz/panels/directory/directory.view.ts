import { select } from 'd3';
import type { Drawing, PanelView } from '../../panel.ts';
import { add, type Block, scroller } from '../common/dom.ts';
import { actorPicker } from '../common/picker.ts';
import type { DirectoryData, FileRow, Listing, Opinion, ProcessColumn } from './directory.source.ts';
import '../common/panels.css';
import './directory.css';

const HINT = 'A cutoff is the newest edit in a snapshot. A stamp is a file’s size and time, counted from the start.';

function drawProcess(row: Block, { id, role, where, acted, holdsLock }: ProcessColumn): void {
  const cell = add(row, 'th', 'directory-process').attr('scope', 'col');
  cell.attr('aria-current', acted ? 'step' : null);
  const name = add(cell, 'div', 'directory-line');
  add(name, 'strong', '', id);
  add(name, 'span', 'muted', role);
  if (holdsLock) add(name, 'span', 'chip cut', 'has the lock');
  add(cell, 'div', 'directory-where', where);
}

function drawOpinion(row: Block, { process, verdict, drops, seen, stale, next, deleted }: Opinion): void {
  const cell = add(row, 'td', 'directory-opinion');
  if (!(verdict || seen || next || deleted)) return;
  const line = add(cell, 'div', 'directory-line');
  add(line, 'strong', 'directory-who', process);
  if (verdict) add(line, 'span', `chip ${stale ? 'directory-outdated' : drops ? '' : 'good'}`, verdict);
  if (seen) add(line, 'span', 'muted', seen);
  if (next) add(line, 'strong', 'directory-next', `next: ${next}`);
  if (deleted) add(line, 'strong', 'directory-deleted', 'deleted it');
  if (!stale) return;
  const warning = add(cell, 'div', 'directory-stale');
  add(warning, 'strong', '', 'Stale: ');
  add(warning, 'span', '', stale);
}

function drawFile(row: Block, file: FileRow): void {
  const cell = add(row, 'th', 'directory-file').attr('scope', 'row');
  const tag = file.gone ? 'del' : 'span';
  const name = add(cell, 'div', 'directory-line');
  add(name, tag, 'mono directory-name', file.name);
  if (file.note) add(name, 'span', 'directory-note', file.note);
  const facts = add(cell, 'div', 'directory-line');
  add(facts, tag, '', file.contents);
  add(facts, tag, 'muted', file.stamp);
  for (const opinion of file.opinions) drawOpinion(row, opinion);
}

/** Slides a row from where it was, so that a renamed file is seen to take the other's place. */
function animate(row: HTMLElement, { change }: FileRow, top: number | undefined, duration: number): void {
  const options = { duration, easing: 'ease-in-out' };
  if (top === undefined) row.animate({ opacity: [0, 1] }, options);
  else if (top !== row.offsetTop) row.animate({ translate: [`0 ${top - row.offsetTop}px`, '0 0'] }, options);
  if (change !== 'removed') return;
  for (const text of row.querySelectorAll('del')) {
    text.animate([{ textDecorationColor: 'transparent', color: 'var(--ink)', offset: 0 }], options);
  }
  row.animate([{ backgroundColor: 'transparent', offset: 0 }], options);
}

function drawListing(table: Block, { summary, processes, files }: Listing, duration: number): void {
  const rows = table.select('tbody').selectAll<HTMLElement, FileRow>('tr');
  const tops = new Map(duration > 0 ? rows.nodes().map((row, index) => [rows.data()[index].inode, row.offsetTop]) : []);
  const head = table.select<HTMLElement>('thead tr').text('');
  add(head, 'th', 'directory-summary', summary).attr('scope', 'col');
  for (const process of processes) drawProcess(head, process);
  const drawn = rows
    .data(files, ({ inode }) => inode)
    .join('tr')
    .attr('data-change', ({ change }) => change ?? null)
    .text('')
    .each(function (file) {
      drawFile(select(this), file);
    });
  if (duration === 0) return;
  drawn.each(function (file) {
    animate(this, file, tops.get(file.inode), duration);
  });
}

const view: PanelView<DirectoryData> = {
  id: 'directory',
  mount(root) {
    const panel = add(select(root), 'div', 'panel-body directory');
    let redraw = (): void => {};
    const pick = actorPicker(add(panel, 'div', ''), () => redraw());
    const table = add(scroller(panel, 'directory-scroll', 'Files and verdicts'), 'table', '');
    table.append('thead').append('tr');
    table.append('tbody');
    add(panel, 'p', 'panel-hint muted', HINT);

    function draw(data: DirectoryData, { width, duration, frame }: Drawing): void {
      redraw = () => draw(data, { width, frame, duration: 0 });
      const shown = pick(
        data.listings.map(({ id }) => id),
        data.lead,
      );
      const listing = data.listings.find(({ id }) => id === shown) ?? data.listings[0];
      panel.classed('panel-narrow', width < 560);
      drawListing(table, listing, duration);
    }
    return draw;
  },
};

export default view;
