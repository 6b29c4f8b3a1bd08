import picocolors from 'picocolors';
import type { Trace } from '../kernel/trace.ts';
import { printable, printableLines } from '../model/printable.ts';
import { LONG_RUN, routineAt } from './annotations.ts';
import { effectsAt, loopNote, worded } from './findings.ts';

export function indent(text: string): string {
  return text.replace(/^(?=.)/gm, '  ');
}

/** How many routine steps of one kind begin here. Only a long run folds them, and never one with a loop. */
function foldFrom(trace: Trace, first: number): number {
  const kind = routineAt(trace, first);
  if (!kind || trace.frames.length - 1 <= LONG_RUN || trace.loop !== undefined) return 0;
  let end = first + 1;
  while (routineAt(trace, end) === kind) end++;
  return end - first;
}

/** Numbered sentences, then each violation with its explanation. No final newline. */
export function printTrace(trace: Trace, { color = false }: { color?: boolean } = {}): string {
  const { bold, dim, red, yellow } = picocolors.createColors(color);
  const { frames, loop, violations, failure } = trace;
  const last = frames.length - 1;
  const lines: string[] = [];
  for (let at = 1; at <= last; at++) {
    if (at - 1 === loop) lines.push(yellow('  The loop starts here:'));
    const number = `${String(at).padStart(String(last).length)}.`;
    const bar = loop !== undefined && at > loop ? yellow('| ') : '';
    const folded = foldFrom(trace, at);
    if (folded > 1) {
      lines.push(`  ${dim(number)} ${bar}${dim(`(to ${at + folded - 1}: ${folded} ${routineAt(trace, at)} steps)`)}`);
      at += folded - 1;
      continue;
    }
    lines.push(`  ${dim(number)} ${bar}${printable(frames[at].sentence)}`);
    const effects = effectsAt(trace, at);
    if (effects) lines.push(`  ${' '.repeat(number.length)} ${bar}  ${dim(printable(effects))}`);
  }
  if (last === 0) lines.push(dim('  (no steps)'));
  if (loop !== undefined) lines.push(yellow(`  ${loopNote(loop, last)}`));

  for (const { property, description, explanation, evidence, pending, when } of violations.map((it) =>
    worded(trace, it),
  )) {
    const details = [explanation ?? (description && `Expected: ${description}`), evidence, pending]
      .filter(Boolean)
      .join('\n');
    lines.push('', `${red(bold(printable(property)))} is violated ${when}${details ? ':' : '.'}`);
    if (details) lines.push(indent(printableLines(details)));
  }
  if (failure) lines.push('', red(printableLines(failure)));
  return lines.join('\n');
}
