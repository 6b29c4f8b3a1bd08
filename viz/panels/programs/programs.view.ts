import { select } from 'd3';
import { shortPath } from '../../../sim/viewer.ts';
import type { PanelView } from '../../panel.ts';
import { add, type Block, scroller } from '../common/dom.ts';
import { actorPicker } from '../common/picker.ts';
import type { DeviceRow } from './files.ts';
import type { ProcessData, ProgramsData } from './programs.source.ts';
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
  truncated: 'has reached a bound',
};

function drawRow(list: Block, { name, content, unsynced, change, was, gone }: DeviceRow, isDisk: boolean): void {
  const row = add(list, 'li', `programs-row ${change ?? ''}`).classed('gone', gone);
  add(row, 'span', 'programs-name', shortPath(name)).attr('title', name);
  add(row, 'span', 'programs-content', content);
  if (was !== undefined) add(row, 'span', 'programs-state lost', `before the power loss: ${was}`);
  else if (unsynced.length > 0) add(row, 'span', 'programs-state unsynced', `${unsynced.join(' and ')} not synced`);
  else if (isDisk && !gone) add(row, 'span', 'programs-state synced', 'synced');
}

function drawDevices(root: Block, { devices }: ProgramsData): void {
  root.text('');
  const used = devices.filter(({ rows }) => rows.length > 0);
  for (const { id, isDisk, rows, more } of used.length > 0 ? used : devices) {
    add(root, 'div', 'panel-heading', id);
    if (rows.length === 0) add(root, 'p', 'muted', 'It holds nothing.');
    const list = add(root, 'ul', 'programs-rows');
    for (const row of rows) drawRow(list, row, isDisk);
    if (more > 0) add(root, 'p', 'muted', `And ${more} more.`);
  }
}

function drawListing(heading: Block, code: Block, { id, phase, listing }: ProcessData): void {
  heading.text('');
  add(heading, 'span', '', `${id} ${PHASES[phase]}`);
  add(heading, 'span', 'muted', listing ? `${listing.file}:${listing.marked}` : '');
  code.text('').property('hidden', !listing);
  if (!listing) return;
  const { lines, first, marked, error } = listing;
  const rows = lines.map((text, index) => {
    const row = add(code, 'div', 'programs-line');
    add(row, 'span', 'programs-number', String(first + index));
    add(row, 'code', '', text);
    if (first + index === marked && error !== undefined) add(code, 'div', 'programs-error', error);
    return row;
  });
  const row = rows[marked - first]
    .classed(error === undefined ? 'marked' : 'marked thrown', true)
    .attr('aria-current', 'step');
  code.property('scrollTop', row.property('offsetTop') - code.property('clientHeight') / 2);
}

const view: PanelView<ProgramsData> = {
  id: 'programs',
  mount(root) {
    const panel = add(select(root), 'div', 'panel-body');
    let last: ProgramsData;
    const pick = actorPicker(add(panel, 'div', ''), () => draw(last));
    const columns = add(panel, 'div', 'programs-columns');
    const left = add(columns, 'div', '');
    const heading = add(left, 'div', 'panel-heading');
    const code = scroller(left, 'programs-code', 'Source code');
    const devices = add(columns, 'div', '');
    function draw(data: ProgramsData): void {
      last = data;
      const ids = data.processes.map(({ id }) => id);
      drawListing(heading, code, data.processes[ids.indexOf(pick(ids, data.acting))]);
      drawDevices(devices, data);
    }
    return draw;
  },
};

export default view;
