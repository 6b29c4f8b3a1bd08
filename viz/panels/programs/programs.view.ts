import { select } from 'd3';
import { shortPath } from '../../../sim/viewer.ts';
import type { PanelView } from '../../panel.ts';
import { add, type Block, scroller } from '../common/dom.ts';
import { actorPicker } from '../common/picker.ts';
import type { DeviceRow } from './files.ts';
import type { LongText } from './long-text.ts';
import type { ProcessData, ProgramsData, SourceListing } from './programs.source.ts';
import '../common/panels.css';
import './programs.css';

const PHASES: Record<string, string> = {
  unstarted: 'starts once the others are over',
  running: 'is running',
  finishing: 'has returned, with calls in flight',
  down: 'is killed, and will start again',
  returned: 'has returned',
  killed: 'is killed',
  failed: 'has thrown',
  stuck: 'has exited, with its export still pending',
  truncated: 'has reached a bound',
};

const LISTED_WAITS = 4;

function drawText(row: Block, name: string, { parts, changedIn }: LongText, opened: Set<string>): void {
  const details = add(row, 'details', 'programs-text').property('open', opened.has(name));
  details.on('toggle', () => (details.property('open') ? opened.add(name) : opened.delete(name)));
  add(
    details,
    'summary',
    'muted',
    changedIn === undefined ? 'Its text' : `Its text, with what step ${changedIn} changed`,
  );
  const box = scroller(details, '', `Text of ${name}`);
  for (const { value, added, removed } of parts) add(box, added ? 'ins' : removed ? 'del' : 'span', '', value);
}

function drawRow(
  list: Block,
  { name, content, unsynced, change, was, gone, text }: DeviceRow,
  isDisk: boolean,
  opened: Set<string>,
): void {
  const row = add(list, 'li', `programs-row ${change ?? ''}`).classed('gone', gone);
  add(row, 'span', 'programs-name', shortPath(name)).attr('title', name);
  add(row, 'span', 'programs-content', content);
  if (was !== undefined) add(row, 'span', 'programs-state lost', `before the power loss: ${was}`);
  else if (unsynced.length > 0) add(row, 'span', 'programs-state unsynced', `${unsynced.join(' and ')} not synced`);
  else if (isDisk && !gone) add(row, 'span', 'programs-state synced', 'synced');
  if (text) drawText(row, name, text, opened);
}

function drawDevices(root: Block, { devices }: ProgramsData, opened: Set<string>): void {
  const used = devices.filter(({ rows }) => rows.length > 0);
  for (const { id, isDisk, rows, more } of used.length > 0 ? used : devices) {
    add(root, 'div', 'panel-heading', id);
    if (rows.length === 0) add(root, 'p', 'muted', 'It holds nothing.');
    const list = add(root, 'ul', 'programs-rows');
    for (const row of rows) drawRow(list, row, isDisk, opened);
    if (more > 0) add(root, 'p', 'muted', `And ${more} more.`);
  }
}

function drawListing(root: Block, { file, lines, first, marked, error }: SourceListing): void {
  add(root, 'div', 'programs-file muted', `${file}:${marked}`);
  const code = scroller(root, 'programs-code', `Source code of ${file}`);
  const rows = lines.map((text, index) => {
    const row = add(code, 'div', 'programs-line');
    add(row, 'span', 'programs-number', String(first + index));
    add(row, 'code', '', text);
    if (first + index === marked && error !== undefined) add(code, 'div', 'programs-error', error);
    return row;
  });
  rows[marked - first].classed(error === undefined ? 'marked' : 'marked thrown', true).attr('aria-current', 'step');
}

function drawProcess(root: Block, { id, phase, listings }: ProcessData): void {
  root.text('').classed('programs-nested', listings.length > 1);
  add(root, 'div', 'panel-heading', `${id} ${PHASES[phase]}`);
  for (const listing of listings) drawListing(root, listing);
  for (const row of root.selectAll<HTMLElement, unknown>('.marked').nodes()) {
    const code = row.parentElement as HTMLElement;
    code.scrollTop = row.offsetTop - (code.clientHeight - row.offsetHeight) / 2;
  }
}

/** All the processes at once, as a race is about where each of them is. */
function drawWaits(root: Block, { processes }: ProgramsData): void {
  const waiting = processes.filter(({ waits }) => waits.length > 0);
  if (waiting.length > 0) add(root, 'div', 'panel-heading', 'Waiting for');
  for (const { id, waits } of waiting) {
    const row = add(root, 'div', 'programs-waits');
    add(row, 'strong', '', id);
    const list = add(row, 'div', '');
    for (const wait of waits.slice(0, LISTED_WAITS)) add(list, 'p', '', wait);
    if (waits.length > LISTED_WAITS) add(list, 'p', 'muted', `and ${waits.length - LISTED_WAITS} more`);
  }
}

const view: PanelView<ProgramsData> = {
  id: 'programs',
  mount(root) {
    const panel = add(select(root), 'div', 'panel-body');
    let last: ProgramsData;
    const pick = actorPicker(add(panel, 'div', ''), () => draw(last));
    const columns = add(panel, 'div', 'programs-columns');
    const left = add(columns, 'div', '');
    const right = add(columns, 'div', '');
    /** The rows whose text the reader has opened. */
    const opened = new Set<string>();
    function draw(data: ProgramsData): void {
      last = data;
      const ids = data.processes.map(({ id }) => id);
      drawProcess(left, data.processes[ids.indexOf(pick(ids, data.acting))]);
      right.text('');
      drawWaits(right, data);
      drawDevices(right, data, opened);
    }
    return draw;
  },
};

export default view;
