// This folder puts results into words and pictures, and changes none of them. wording.ts and findings.ts say what a
// report and a run show, for the terminal and the viewer alike. The print files lay that out as text, diagram/ as a
// space-time diagram, and export/ in the formats of other tools.
import picocolors from 'picocolors';
import type { Trace } from '../kernel/trace.ts';
import type { AnyModel } from '../model/model.ts';
import { defaultsOf } from '../model/params.ts';
import { columns, printable } from '../model/printable.ts';
import type { Report } from '../model/report.ts';
import { indent, printTrace } from './print.ts';
import { caveats, conclusion, counterexampleIn, effort, propertyVerdict, reductionOf } from './wording.ts';

const LONGEST_VALUE = 60;

function heading({ model: name, params }: Report, model: AnyModel): string {
  const defaults = defaultsOf(model);
  const changed = Object.entries(params).flatMap(([key, value]) => {
    const text = JSON.stringify(value);
    if (text === JSON.stringify(defaults[key])) return [];
    return `${key}=${text.length > LONGEST_VALUE ? '...' : text.replace(/^"([a-z][\w-]*)"$/i, '$1')}`;
  });
  return printable(changed.length > 0 ? `${name} with ${changed.join(' ')}` : name);
}

/** A report for people. It has no timings, so the same job always prints the same. `trace` is the counterexample's. */
export function printReport(report: Report, model: AnyModel, trace?: Trace, { color = false } = {}): string {
  const { bold, green, red, yellow } = picocolors.createColors(color);
  const paints = { holds: green, 'not-found': green, violated: red, inconclusive: yellow };
  // A check ends at its first violation, so a row for each property that it did not get to would say nothing.
  const endedEarly = report.foundBy !== undefined && !report.keptGoing;
  const listed = report.properties.filter(({ verdict }) => !endedEarly || verdict !== 'inconclusive');
  const rows = columns(listed.map((property) => [property.name, property.kind, propertyVerdict(property, report)]));
  const unlisted = report.properties.length - listed.length;
  const table = rows.map((row, at) => paints[listed[at].verdict](row));
  if (unlisted > 0) table.push(`(and ${unlisted} undecided)`);
  const stats = Object.entries(report.stats).map(([name, value]) => [
    name,
    value.toLocaleString('en', { maximumFractionDigits: 3 }),
  ]);
  const reduction = reductionOf(report).map((line, at) => (at === 0 ? line : `  ${line}`));
  const shorter = report.foundBy === 'probe' ? ['--no-probe may find a shorter counterexample.'] : [];
  const sections = [
    [bold(heading(report, model)), ...table.map(indent)],
    [...effort(report), ...shorter, ...reduction, ...caveats(report)].map(printable),
    stats.length > 0 ? ['Stats:', ...columns(stats).map(indent)] : [],
  ];
  if (trace) {
    const scope = heading({ ...report, params: trace.configuration.params }, model);
    const lowered = scope === heading(report, model) ? '' : `, on ${scope}`;
    sections.push([
      bold(`${counterexampleIn(trace.frames.length - 1, report)}${lowered}:`),
      printTrace(trace, { color }),
    ]);
  }
  sections.push([`${bold(paints[report.verdict](report.verdict))}: ${printable(conclusion(report))}`]);
  return sections.flatMap((lines) => (lines.length > 0 ? lines.join('\n') : [])).join('\n\n');
}
