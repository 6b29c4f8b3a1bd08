// Draws a replica's text with its tombstones and marks, at chosen steps of a replayed scenario.
import assert from 'node:assert/strict';
import { type Selection, select } from 'd3';
import { parseHTML } from 'linkedom';
import { listText } from '../../models/kit/common/words.ts';
import { coordinatesOf } from '../../models/marks/compaction/maps.ts';
import { type Document, placeOf, recordsOf } from '../../models/marks/document/document.ts';
import { type Read, read, sameRead } from '../../models/marks/document/read.ts';
import type { ReplicaContext } from '../../models/marks/protocol/context.ts';
import { current } from '../../models/marks/protocol/durable.ts';
import { textWidth } from '../../sim/report/diagram/layout.ts';
import { EXPORT_COLOURS as COLOURS } from '../../sim/report/diagram/style.ts';
import { replayed, scenarioLink } from '../ask.ts';
import { figure, markdown } from '../runner/index.ts';

type Group = Selection<SVGGElement, unknown, null, undefined>;

export interface Moment {
  readonly title: string;
  readonly replica: string;
  /** How many steps have been taken. All of them, if it is left out. */
  readonly step?: number;
  /** Draw the replica's twin in its place. */
  readonly twin?: boolean;
}

const [MARGIN, BETWEEN, TEXT_TOP, BOX, GAP, ROW] = [20, 36, 46, 44, 16, 30];
/** How much wider this figure's type is than the type that `textWidth` measures. */
const TYPE_SCALE = 1.25;

const STYLE = `text{font:14px Inter,system-ui,Helvetica,Arial,sans-serif;fill:${COLOURS.ink}}
.title{font-weight:600}.letter{font-size:24px;text-anchor:middle}.coordinate{font-size:12px;text-anchor:middle}
rect.live,rect.dead{fill:${COLOURS.surface};stroke:${COLOURS.ink};stroke-width:1.5}
rect.dead{stroke:${COLOURS['line-strong']};stroke-dasharray:4 3}text.dead{fill:${COLOURS['line-strong']}}
rect.formatted{fill:${COLOURS['accent-soft']}}text.formatted{font-weight:800}
path{fill:none;stroke-width:3}path.add{stroke:${COLOURS.accent}}path.remove{stroke:${COLOURS.warn}}
text.add{fill:${COLOURS.accent}}text.remove{fill:${COLOURS.warn}}.label{font-size:13px;text-anchor:middle}
.differs{fill:${COLOURS.bad}}`;

function addText(panel: Group, text: string, classes: string, x: number, y: number): void {
  panel.append('text').attr('class', classes).attr('x', x).attr('y', y).text(text);
}

function addRecords(panel: Group, document: Document, withCoordinates: boolean): void {
  const [reading, coordinates] = [read(document), coordinatesOf(document)];
  for (const [index, { id, char }] of recordsOf(document).entries()) {
    const shown = reading.find((other) => other.id === id);
    const classes = shown ? `live${shown.marks.length > 0 ? ' formatted' : ''}` : 'dead';
    const left = index * (BOX + GAP);
    const box = panel.append('rect').attr('class', classes).attr('x', left).attr('y', TEXT_TOP);
    box.attr('width', BOX).attr('height', BOX).attr('rx', 6);
    addText(panel, char, `letter ${classes}`, left + BOX / 2, TEXT_TOP + 30);
    if (withCoordinates)
      addText(panel, `[${coordinates.get(id)?.join(' ')}]`, 'coordinate', left + BOX / 2, TEXT_TOP - 6);
  }
}

/** A bracket's two ends stand at that side of their anchors on which the mark starts and ends. */
function addMarks(panel: Group, document: Document): void {
  const drawn = { ...document, levels: recordsOf(document) };
  for (const [row, { start, end, type, action }] of document.marks.entries()) {
    const [from, to] = [start, end].map((boundary) => {
      const left = Math.round(placeOf(drawn, boundary)) * (BOX + GAP);
      return boundary.side === 'before' ? left : left + BOX;
    });
    const top = TEXT_TOP + BOX + 4 + row * ROW;
    panel.append('path').attr('class', action).attr('d', `M${from} ${top}v9H${to}v-9`);
    addText(panel, action === 'add' ? type : `no ${type}`, `label ${action}`, (from + to) / 2, top + 24);
  }
}

function readText(reading: Read): string {
  if (reading.length === 0) return 'Reads nothing';
  const types = [...new Set(reading.flatMap(({ marks }) => marks))];
  const charsOf = (type: string): string[] => reading.flatMap(({ char, marks }) => (marks.includes(type) ? char : []));
  const formats = types.map((type) => `${type} on ${listText(charsOf(type))}`);
  return `Reads ${reading.map(({ char }) => char).join('')}, ${formats.join('; ') || 'all plain'}`;
}

export interface Panel {
  readonly title: string;
  readonly document: Document;
  /** It reads otherwise than its twin. */
  readonly differs: boolean;
}

export function drawAnchors(panels: readonly Panel[], withCoordinates = false): string {
  const { body } = parseHTML('<html><body></body></html>').document;
  const svg = select<HTMLElement, unknown>(body).append('svg').attr('xmlns', 'http://www.w3.org/2000/svg');
  svg.append('style').text(STYLE);
  svg.append('rect').attr('width', '100%').attr('height', '100%').attr('fill', COLOURS.surface);
  const foot = TEXT_TOP + BOX + Math.max(...panels.map(({ document }) => document.marks.length)) * ROW + 26;
  let left = MARGIN;
  for (const { title, document, differs } of panels) {
    const panel = svg.append('g').attr('transform', `translate(${left},0)`);
    const caption = readText(read(document));
    addText(panel, title, 'title', 0, 22);
    addRecords(panel, document, withCoordinates);
    addMarks(panel, document);
    addText(panel, caption, differs ? 'differs' : '', 0, foot);
    const words = [title, caption].map((text) => Math.ceil(textWidth(text) * TYPE_SCALE));
    left += Math.max(recordsOf(document).length * (BOX + GAP), ...words) + BETWEEN;
  }
  const [width, height] = [left - BETWEEN + MARGIN, foot + MARGIN];
  svg.attr('viewBox', `0 0 ${width} ${height}`).attr('width', width).attr('height', height);
  return body.innerHTML;
}

/** The panels for these moments of a scenario of `marks`. */
export async function panelsOf(file: string, moments: readonly Moment[]): Promise<Panel[]> {
  const { trace } = await replayed(file);
  return moments.map(({ title, replica, step = -1, twin }) => {
    const frame = trace?.frames.at(step);
    assert(frame, `${file} has no step ${step}.`);
    const { durable, ghost } = frame.state.actor(replica).context as ReplicaContext;
    const document = twin ? ghost.twin : current(durable).document;
    return { title, document, differs: !sameRead(read(document), read(ghost.twin)) };
  });
}

/** Replays a scenario file, draws these moments of it side by side, and links to it. */
export async function anchors(
  file: string,
  { name, description, coordinates }: { name: string; description: string; coordinates?: boolean },
  moments: readonly Moment[],
): Promise<void> {
  figure(name, description, drawAnchors(await panelsOf(file, moments), coordinates));
  markdown(`Scenario ${scenarioLink(file)}.`);
}
