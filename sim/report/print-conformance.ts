import picocolors from 'picocolors';
import type { Conformance } from '../check/conform.ts';
import { count, numbered, printable, printableLines } from '../model/printable.ts';
import { listSteps } from '../trace/refusal.ts';
import { indent } from './print.ts';

const LONGEST_LINE = 300;

function summary({ lines, viewLines, skippedLines, properties }: Conformance, anyRun: boolean): string {
  const pinned = viewLines > 0 ? `, ${viewLines.toLocaleString('en')} of them with values of the view` : '';
  const skipped = skippedLines > 0 ? ` fromLog() set aside ${count(skippedLines, 'line')}.` : '';
  const names = properties.map(({ name }) => name).join(', ');
  const judged = names && ` ${anyRun ? 'One run that fits keeps' : 'Every run that fits keeps'} ${names}.`;
  return `The model fits the log: ${count(lines, 'line')}${pinned}.${skipped}${judged}`;
}

/** The report of `weft conform`, for people. */
export function printConformance(report: Conformance, source: string, { color = false, anyRun = false } = {}): string {
  const { bold, green, red, yellow } = picocolors.createColors(color);
  const { verdict, line, enabled, lastSteps = [], counterexample, reason } = report;
  const sections: string[] = [];
  if (counterexample) {
    const length = counterexample.steps?.length ?? 0;
    const heading = `${enabled ? 'The longest run that fits' : 'The run'} has ${count(length, 'step')}`;
    sections.push(
      [
        bold(`${heading}${length > 0 ? ':' : '.'}`),
        ...(length > lastSteps.length ? ['  ...'] : []),
        ...numbered(lastSteps, length),
      ].join('\n'),
    );
  }
  if (line) {
    const text = line.text.length > LONGEST_LINE ? `${line.text.slice(0, LONGEST_LINE)}...` : line.text;
    sections.push(`${bold(printable(`${source}:${line.number}:`))}\n  ${printable(text)}`);
  }
  if (enabled) sections.push(printableLines(`There, the model could have done:${listSteps(enabled)}`));
  for (const { name, explanation } of report.properties) {
    if (explanation)
      sections.push(`${red(bold(printable(name)))} is violated:\n${indent(printableLines(explanation))}`);
  }
  const paint = verdict === 'holds' ? green : verdict === 'violated' ? red : yellow;
  return [...sections, `${bold(paint(verdict))}: ${printable(reason ?? summary(report, anyRun))}`].join('\n\n');
}
