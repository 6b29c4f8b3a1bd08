// A directory over time: a row for each snapshot's name, with a bar for each file that has it, and a row for each process.
import { axisBottom, type ScaleLinear, type Selection, scaleLinear, select } from 'd3';
import { parseHTML } from 'linkedom';
import { type DirectoryView, inspectDirectories } from '../../models/snapshots/inspect.ts';
import { isCandidate } from '../../models/snapshots/rules/names.ts';
import { bodyText } from '../../models/snapshots/rules/snapshot.ts';
import type { Trace } from '../../sim/kernel/trace.ts';

type Group = Selection<SVGGElement, unknown, null, undefined>;
type Scale = ScaleLinear<number, number>;

const WIDTH = 860;
const MARGIN = { top: 62, right: 44, left: 178, bottom: 50 };
const ROW = 44;
const BAR = 20;
const LETTER_WIDTH = 6.4;
// With paper of its own, so that it reads on a dark page too.
const STYLE = `text{fill:#1f2328;font:12px system-ui,sans-serif}.title{font-size:14px;font-weight:600}.paper{fill:#fff}
.domain{display:none}.tick line{stroke:#e6e9ed}.file{fill:#d6e7fb;stroke:#0b62c4}.aside{fill:#fff3d6;stroke:#b8500a;stroke-dasharray:3 2}
.call{fill:#636c76}.empty{fill:#fde3e3}.bad{fill:#c62828;font-weight:600}.good{fill:#13795b;font-weight:600}`;

/** One file's time under one name. `to` is the first step after which it is not there. */
interface Stay {
  readonly name: string;
  readonly inode: string;
  readonly text: string;
  readonly from: number;
  to: number;
}

function staysOf(views: readonly DirectoryView[]): Stay[] {
  const stays: Stay[] = [];
  views.forEach(({ files }, step) => {
    for (const { name, inode, body } of files) {
      const stay = stays.find((one) => one.name === name && one.inode === inode && one.to === step);
      if (stay) stay.to++;
      else stays.push({ name, inode, text: bodyText(body, name), from: step, to: step + 1 });
    }
  });
  return stays;
}

function addText(row: Group, text: string, x: number, y: number, anchor = 'start', kind: string | null = null): void {
  row.append('text').attr('x', x).attr('y', y).attr('text-anchor', anchor).attr('class', kind).text(text);
}

function drawBar(row: Group, toX: Scale, { from, to }: Stay, kind: string, text: string): void {
  const width = toX(to) - toX(from);
  const bar = row.append('rect').attr('class', kind).attr('rx', 3);
  bar
    .attr('x', toX(from))
    .attr('y', -BAR / 2)
    .attr('width', width)
    .attr('height', BAR);
  const fitting = [text, text.replace('cutoff ', '')].find((one) => one.length * LETTER_WIDTH < width - 4);
  if (fitting) addText(row, fitting, toX(from) + 4, 4);
}

function drawName(row: Group, toX: Scale, name: string, stays: readonly Stay[], { frames }: Trace): void {
  addText(row, name, -10, 4, 'end');
  const under = (stay: Stay, step: number) => stays.find(({ inode, from }) => inode === stay.inode && from === step);
  for (const stay of stays.filter((one) => one.name === name)) {
    drawBar(row, toX, stay, 'file', stay.text);
    const quarantined = under(stay, stay.to);
    if (quarantined) drawBar(row, toX, quarantined, 'aside', 'in quarantine');
    const end = (quarantined ?? stay).to;
    const last = frames[end]?.record?.step;
    if (last?.do === 'unlink') addText(row, `${last.actor} deletes`, toX(end), -BAR / 2 - 4, 'middle', 'bad');
  }
}

function drawProcess(row: Group, toX: Scale, index: number, views: readonly DirectoryView[], { frames }: Trace): void {
  const { id, role, actor } = views[0].processes[index];
  addText(row, `${id}: ${role}${actor ? ` for ${actor}` : ''}`, -10, 4, 'end');
  frames.forEach(({ record }, step) => {
    if (record?.step.actor !== id) return;
    const [before, { boots }] = [step - 1, step].map((moment) => views[moment].processes[index]);
    const booted = boots.length > before.boots.length;
    const event =
      record.step.do === 'crash'
        ? ['crashes', 'bad']
        : booted && (boots.at(-1) ? ['adopts', 'good'] : ['full replay', 'bad']);
    row
      .append('circle')
      .attr('class', event ? event[1] : 'call')
      .attr('cx', toX(step))
      .attr('r', event ? 5 : 2.5);
    if (event) addText(row, event[0], toX(step), -10, 'middle', event[1]);
  });
}

/** As SVG text, for `figure`. A writer's scratch files are left out. */
export function drawTimeline(trace: Trace, title: string): string {
  const views = trace.frames.map(({ state }) => inspectDirectories(state)[0]);
  const stays = staysOf(views);
  const names = [...new Set(stays.map(({ name }) => name).filter(isCandidate))].sort();
  const { processes } = views[0];
  const [plotWidth, plotHeight] = [WIDTH - MARGIN.left - MARGIN.right, (names.length + processes.length) * ROW];
  const height = MARGIN.top + plotHeight + MARGIN.bottom;
  const toX = scaleLinear().domain([0, views.length]).rangeRound([0, plotWidth]);

  const { document } = parseHTML('<html><body></body></html>');
  const svg = select<HTMLElement, unknown>(document.body).append('svg').attr('xmlns', 'http://www.w3.org/2000/svg');
  svg.attr('viewBox', `0 0 ${WIDTH} ${height}`).attr('width', WIDTH).attr('height', height);
  svg.append('style').text(STYLE);
  svg.append('rect').attr('class', 'paper').attr('width', '100%').attr('height', '100%').attr('rx', 6);
  const groupAt = (top: number): Group => svg.append('g').attr('transform', `translate(${MARGIN.left},${top})`);
  addText(groupAt(26), title, 16 - MARGIN.left, 0, 'start', 'title');

  const plot = groupAt(MARGIN.top);
  const isEmpty = (step: number): boolean => views[step]?.files.every(({ kind }) => kind !== 'snapshot');
  views.forEach((_, step) => {
    if (!isEmpty(step)) return;
    const shade = plot.append('rect').attr('class', 'empty').attr('x', toX(step));
    shade.attr('width', toX(step + 1) - toX(step)).attr('height', names.length * ROW);
    if (!isEmpty(step - 1)) addText(plot, 'no snapshot', toX(step), -12, 'middle', 'bad');
  });
  const axis = groupAt(MARGIN.top + plotHeight);
  axis.call(axisBottom(toX).ticks(8).tickSize(-plotHeight).tickPadding(6).offset(0));
  addText(axis, 'Steps. A bar is a file, and a dot is a system call.', plotWidth / 2, 38, 'middle');

  const rowAt = (index: number): Group => groupAt(MARGIN.top + (index + 0.6) * ROW);
  for (const [index, name] of names.entries()) drawName(rowAt(index), toX, name, stays, trace);
  for (const index of processes.keys()) drawProcess(rowAt(names.length + index), toX, index, views, trace);
  return document.body.innerHTML;
}
