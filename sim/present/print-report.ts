import picocolors from 'picocolors';
import type { Trace } from '../kernel/trace.ts';
import type { AnyModel } from '../model/model.ts';
import type { PropertyReport, Report } from '../model/report.ts';
import { indent, printTrace } from './print.ts';
import { columns, count, printable } from './printable.ts';

const LONGEST_VALUE = 60;

function heading({ model: name, params }: Report, model: AnyModel): string {
  const defaults = model.params.safeParse({}).data ?? {};
  const changed = Object.entries(params).flatMap(([key, value]) => {
    const text = JSON.stringify(value);
    if (text === JSON.stringify(defaults[key])) return [];
    return `${key}=${text.length > LONGEST_VALUE ? '...' : text.replace(/^"([a-z][\w-]*)"$/i, '$1')}`;
  });
  return printable(changed.length > 0 ? `${name} with ${changed.join(' ')}` : name);
}

function standing({ kind, verdict, runs }: PropertyReport, report: Report): string {
  const inRuns = runs ? ` in ${count(runs, 'run')}` : '';
  if (kind === 'sometimes') {
    if (verdict === 'holds') return `witnessed${inRuns}`;
    return report.bound || report.verdict === 'violated' ? 'not witnessed so far' : 'no witness';
  }
  if (verdict === 'violated') return `violated${inRuns}`;
  return { holds: 'holds', 'not-found': 'no violation found', inconclusive: 'undecided' }[verdict];
}

function effort(report: Report): string[] {
  const { states, transitions, depth, foundBy, reduction, neverFired, runs, failedRuns, steps, seed } = report;
  const lines: string[] = [];
  if (foundBy === 'probe') lines.push('Found by the random probe, before the search.');
  else if (states !== undefined) {
    lines.push(`Searched ${count(states, 'state')} and ${count(transitions ?? 0, 'transition')}, to depth ${depth}.`);
    if (reduction) lines.push(`Reduction: ${reduction.applied}.`, ...reduction.notes.map((note) => `  ${note}`));
  } else if (runs !== undefined) {
    const failed = `${(failedRuns ?? 0).toLocaleString('en')} failed`;
    lines.push(`Made ${count(runs, 'run')} (${count(steps ?? 0, 'step')}) from seed ${seed}; ${failed}.`);
  }
  if (neverFired?.length) lines.push(`${report.bound ? 'Not fired so far' : 'Never fired'}: ${neverFired.join(', ')}.`);
  lines.push(...(report.notes ?? []));
  return lines.map(printable);
}

function conclusion({ verdict, reason, properties }: Report): string {
  if (verdict === 'holds') return 'the search is complete.';
  if (verdict === 'not-found') return 'no run failed, which is evidence and not proof.';
  if (verdict === 'inconclusive') return reason ?? 'nothing was decided.';
  const violated = properties.filter((property) => property.verdict === 'violated');
  return `${violated.map(({ name }) => name).join(', ')}.`;
}

/** A report for people. It has no timings, so the same job always prints the same. `trace` is the counterexample's. */
export function printReport(report: Report, model: AnyModel, trace?: Trace, { color = false } = {}): string {
  const { bold, green, red, yellow } = picocolors.createColors(color);
  const paints = { holds: green, 'not-found': green, violated: red, inconclusive: yellow };
  // A check ends at its first violation, so a row for each property that it did not get to would say nothing.
  const endedEarly = report.foundBy !== undefined;
  const listed = report.properties.filter(({ verdict }) => !endedEarly || verdict !== 'inconclusive');
  const rows = columns(listed.map((property) => [property.name, property.kind, standing(property, report)]));
  const unlisted = report.properties.length - listed.length;
  const table = rows.map((row, at) => paints[listed[at].verdict](row));
  if (unlisted > 0) table.push(`(and ${unlisted} undecided)`);
  const stats = Object.entries(report.stats).map(([name, value]) => [
    name,
    value.toLocaleString('en', { maximumFractionDigits: 3 }),
  ]);
  const sections = [
    [bold(heading(report, model)), ...table.map(indent)],
    effort(report),
    stats.length > 0 ? ['Stats:', ...columns(stats).map(indent)] : [],
  ];
  if (trace) {
    const length = trace.frames.length - 1;
    const shrunk = (report.shrunkFrom ?? 0) > length ? `, shrunk from ${report.shrunkFrom}` : '';
    const scope = heading({ ...report, params: trace.configuration.params }, model);
    const lowered = scope === heading(report, model) ? '' : `, on ${scope}`;
    sections.push([
      bold(`Counterexample in ${count(length, 'step')}${shrunk}${lowered}:`),
      printTrace(trace, { color }),
    ]);
  }
  sections.push([`${bold(paints[report.verdict](report.verdict))}: ${printable(conclusion(report))}`]);
  return sections.flatMap((lines) => (lines.length > 0 ? lines.join('\n') : [])).join('\n\n');
}
