import { format, stripVTControlCharacters } from 'node:util';
import { markdownTable } from 'markdown-table';
import { WeftError } from '../../sim/model/errors.ts';

/** All that one block produced. */
export interface Output {
  body: string;
  /** Values for the prose, by name. */
  quotes: Record<string, string>;
  /** SVG text, by path from the notebook's folder. */
  figures: Record<string, string>;
}

type Cell = string | number;

let parts: { kind: 'text' | 'markdown'; text: string }[] = [];
let quotes: Output['quotes'] = {};
let figures: Output['figures'] = {};

function show(cell: Cell): string {
  return typeof cell === 'number' ? cell.toLocaleString('en-US') : cell;
}

/** Preformatted text. */
export function print(text: string): void {
  const last = parts.at(-1);
  if (last?.kind === 'text') last.text += `\n${text}`;
  else parts.push({ kind: 'text', text });
}

export function markdown(text: string): void {
  parts.push({ kind: 'markdown', text });
}

/** The first row's keys are the headings. Cells are Markdown. */
export function table(rows: readonly Readonly<Record<string, Cell>>[]): void {
  if (rows.length === 0) throw new WeftError('A table needs a row.');
  const headings = Object.keys(rows[0]);
  const cells = rows.map((row) => headings.map((heading) => show(row[heading] ?? '')));
  const align = headings.map((_, column) => (cells.every((row) => /^[\d,.%×]*$/.test(row[column])) ? 'r' : 'l'));
  const escaped = [headings, ...cells].map((row) => row.map((cell) => cell.replaceAll('|', '\\|').replace(/\n/g, ' ')));
  markdown(markdownTable(escaped, { align, alignDelimiters: false }));
}

/** Gives values to the prose, which names them as `{{name}}`. */
export function quote(values: Readonly<Record<string, Cell>>): void {
  for (const [name, value] of Object.entries(values)) quotes[name] = show(value);
}

export function figure(name: string, description: string, svg: string): void {
  if (!/^[\w-]+$/.test(name)) throw new WeftError(`The figure name "${name}" may hold only letters, digits, _ and -.`);
  const path = `figures/${name}.svg`;
  figures[path] = `${svg.trimEnd()}\n`;
  markdown(`![${description.replace(/[[\]]/g, '\\$&')}](${path})`);
}

function fenced(text: string): string {
  const longestRun = (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = '`'.repeat(longestRun + 1);
  const plain = stripVTControlCharacters(text).replace(/[ \t\r]+$/gm, '');
  return `${fence}text\n${plain.replace(/^\n+|\n+$/g, '')}\n${fence}`;
}

/** Gathers what `run` shows, through the functions above and `console.log`. */
export async function collect(run: () => Promise<void> | void): Promise<Output> {
  [parts, quotes, figures] = [[], {}, {}];
  const { log } = console;
  console.log = (...values: unknown[]) => print(format(...values));
  try {
    await run();
  } finally {
    console.log = log;
  }
  const body = parts.map(({ kind, text }) => (kind === 'text' ? fenced(text) : text)).join('\n\n');
  return { body, quotes, figures };
}
