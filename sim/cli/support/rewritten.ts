import { structuredPatch } from 'diff';
import picocolors from 'picocolors';
import { printable } from '../../model/printable.ts';
import { readText, writeText } from '../../node/files.ts';
import { inFile, readScenario } from '../../node/scenarios.ts';
import { repair } from '../../trace/repair.ts';

export interface Update {
  /** What was renamed, in words, and the lines that changed. */
  updated?: { changes: readonly string[]; diff: string };
  /** Why the file is as it was. */
  notUpdated?: string;
}

/** The changed lines, as in a unified diff. */
export function diffOf(before: string, after: string): string {
  const { hunks } = structuredPatch('', '', before, after, '', '', { context: 0, stripTrailingCr: true });
  return hunks
    .flatMap(({ oldStart, lines }) => [`@@ line ${oldStart}`, ...lines.filter((line) => !line.startsWith('\\'))])
    .join('\n');
}

export function printDiff(diff: string, color: boolean): string {
  const { dim, green, red } = picocolors.createColors(color);
  const lines = diff.split('\n').map((line) => printable(line.replaceAll('\t', '  ')));
  return lines.map((line) => (line[0] === '+' ? green : line[0] === '-' ? red : dim)(line)).join('\n');
}

/** For a file that is not as expected. Throws if it cannot be read, or its model loaded. */
export async function update(file: string): Promise<Update> {
  const { loaded } = await readScenario(file);
  const text = readText(file);
  const result = await inFile(file, () => repair(loaded.model, text));
  if ('refusal' in result) return { notUpdated: result.refusal };
  writeText(file, result.text);
  return { updated: { changes: result.changes, diff: diffOf(text, result.text) } };
}
