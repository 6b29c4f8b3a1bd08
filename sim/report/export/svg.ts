import type { Trace } from '../../kernel/trace.ts';
import { defaultsOf } from '../../model/params.ts';
import { brief } from '../../trace/words/brief.ts';
import { changesIn } from '../changes.ts';
import { type Diagram, diagramOf, notesAt } from '../diagram/diagram.ts';
import { type Layout, layOut, textWidth } from '../diagram/layout.ts';
import { legendOf, SAMPLE_SIZE } from '../diagram/legend.ts';
import { laneNameShapes, shapesOf } from '../diagram/scene.ts';
import { label, type Shape } from '../diagram/shape.ts';
import { diagramStyle, EXPORT_COLOURS } from '../diagram/style.ts';
import { loopNote } from '../findings.ts';

const PADDING = 20;
const MIN_WIDTH = 760;
const LINE_HEIGHT = 18;
const LINE_WIDTH = 760;
/** By class, how much wider a line's type is than that of the diagram. */
const SCALES: Readonly<Record<string, number>> = { heading: 1.55, verdict: 1.35 };
/** A word with the spaces after it. Text with no spaces, such as Japanese, comes in pieces. */
const WORD = /\S{1,32}\s*/gu;
const NOT_IN_XML = /[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

const PROSE_STYLE = `text{font-family:Inter,system-ui,Helvetica,Arial,sans-serif;font-size:13px;fill:${EXPORT_COLOURS.ink}}
.heading{font-size:15px;font-weight:600}
.aside{fill:${EXPORT_COLOURS.muted}}
.verdict{font-weight:600;fill:${EXPORT_COLOURS.bad}}
.aligned{font-family:ui-monospace,Menlo,Consolas,monospace;font-size:12px;white-space:pre}`;

interface Line {
  readonly text: string;
  readonly classes: string;
}

function escapeXml(text: string): string {
  return text.replace(NOT_IN_XML, '\ufffd').replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function element({ tag, classes, attributes, text = '', tooltip }: Shape): string {
  const written = Object.entries(attributes).map(([name, value]) => `${name}="${value}"`);
  const title = tooltip ? `<title>${escapeXml(tooltip)}</title>` : '';
  return `<${tag} class="${classes}" ${written.join(' ')}>${escapeXml(text)}${title}</${tag}>`;
}

function widthOf({ text, classes }: Line): number {
  return textWidth(text) * (SCALES[classes] ?? 1.2);
}

function wrapped(text: string, classes = ''): Line[] {
  return text.split('\n').flatMap((paragraph) => {
    const lines: string[] = [];
    for (const word of paragraph.match(WORD) ?? []) {
      const fits = lines.length > 0 && widthOf({ text: lines.at(-1) + word, classes }) <= LINE_WIDTH;
      lines.push(fits ? lines.pop() + word : word);
    }
    return lines.map((line) => ({ text: line.trimEnd(), classes }));
  });
}

function prose(lines: readonly Line[], top: number): string[] {
  return lines.map(({ text, classes }, index) => {
    const y = top + (index + 1) * LINE_HEIGHT;
    return `<text class="${classes}" x="${PADDING}" y="${y}" xml:space="preserve">${escapeXml(text)}</text>`;
  });
}

/** The model, and the parameters that are not its defaults. */
function scopeOf({ configuration: { model, params } }: Trace): string {
  const defaults = defaultsOf(model);
  const changed = Object.entries(params).filter(([name, value]) => changesIn(name, defaults[name], value).length > 0);
  return [model.name, ...changed.map(([name, value]) => `${name}: ${brief(value)}`)].join(' · ');
}

function legend(layout: Layout, y: number): { markup: string[]; width: number } {
  let width = PADDING;
  const markup = legendOf(layout).map(({ name, sample }) => {
    const word = label(name, 'caption', { x: SAMPLE_SIZE.width + 5 + textWidth(name) / 2, y: 11 }, name);
    const x = width;
    width += Math.round(SAMPLE_SIZE.width + textWidth(name) + PADDING);
    return `<g class="diagram" transform="translate(${x} ${y})">${[...sample, word].map(element).join('')}</g>`;
  });
  return { markup, width };
}

function findings({ violations }: Diagram, failure?: string): Line[] {
  const broken = violations.flatMap(({ property, when, explanation, evidence = '', pending = '' }) => {
    const [summary, ...details] = (explanation ?? evidence).split('\n');
    return [
      { text: '', classes: '' },
      ...wrapped(`✕ ${property} is violated ${when}`, 'verdict'),
      ...wrapped(summary),
      ...details.map((text) => ({ text, classes: 'aligned' })),
      ...wrapped(pending, 'aside'),
    ];
  });
  return [...broken, ...wrapped(failure ?? '', 'verdict')];
}

/** The space-time diagram, with each step's sentence and what was violated, as an image that refers to nothing else. */
export function toSvg(trace: Trace, title?: string, expected?: string | null): string {
  const diagram = diagramOf(trace, expected);
  const last = trace.frames.length - 1;
  const layout = layOut(diagram, MIN_WIDTH);
  const name = title ?? trace.configuration.model.name;
  const heading = [...wrapped(name, 'heading'), ...wrapped(scopeOf(trace), 'aside')];
  const steps = diagram.nodes
    .slice(1)
    .flatMap(({ sentence, effects }, index) => [...wrapped(`${index + 1}. ${sentence}`), ...wrapped(effects, 'aside')]);
  const loop = diagram.loop === undefined ? [] : wrapped(loopNote(diagram.loop, last));
  const notes = notesAt(diagram, last).flatMap((note) => wrapped(note, 'aside'));
  const below = [...steps, ...loop, ...notes, ...findings(diagram, trace.failure)];
  const top = PADDING / 2 + heading.length * LINE_HEIGHT + 8;
  const longest = [...heading, ...below].reduce((most, line) => Math.max(most, widthOf(line)), 0);
  const key = legend(layout, top + layout.height);
  const foot = top + layout.height + PADDING;
  const width = Math.ceil(Math.max(key.width, layout.gutter + layout.width + PADDING, longest + PADDING * 2));
  const height = foot + below.length * LINE_HEIGHT + PADDING;
  const shapes = shapesOf({ layout, time: last, left: 0, right: layout.width });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img">`,
    `<title>${escapeXml(name)}</title>`,
    `<style>\n${PROSE_STYLE}\n${diagramStyle((colour) => EXPORT_COLOURS[colour])}\n</style>`,
    `<rect width="${width}" height="${height}" fill="${EXPORT_COLOURS.surface}"/>`,
    ...prose(heading, PADDING / 2),
    `<g class="diagram" transform="translate(0 ${top})">`,
    ...laneNameShapes(layout, last).map(element),
    `<g transform="translate(${Math.round(layout.gutter)} 0)">`,
    ...shapes.map(element),
    '</g></g>',
    ...key.markup,
    ...prose(below, foot),
    '</svg>\n',
  ].join('\n');
}
