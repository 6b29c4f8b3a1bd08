import picocolors from 'picocolors';
import { replayFile } from '../../node/replay.ts';
import { indent, printTrace } from '../../present/print.ts';
import { count, printable, printableLines } from '../../present/printable.ts';
import { failureOf } from './output.ts';

/** An entry of `weft replay --json`. */
interface Entry {
  file: string;
  ok: boolean;
  violated: string[];
  final: unknown;
  /** Why the scenario is not as expected. */
  problem?: string;
  /** Why the file cannot be used. */
  error?: string;
}

export interface Replayed {
  entry: Entry;
  /** What happened, in a few words. */
  summary: string;
  /** Its steps, if it is not as expected or is replayed alone. */
  story: string;
  seconds: number;
}

/** Replays one file. Whatever is wrong with it ends up in the result. */
export async function attempt(file: string, { alone, color }: { alone: boolean; color: boolean }): Promise<Replayed> {
  const started = performance.now();
  const seconds = (): number => (performance.now() - started) / 1000;
  try {
    const { ok, violated, final = null, problem, trace, scenario } = await replayFile(file);
    const happened = violated.length > 0 ? `violates ${violated.join(', ')}` : 'violates nothing';
    // A step that is not enabled is already the problem.
    const steps = trace && (alone || !ok) ? printTrace({ ...trace, failure: undefined }, { color }) : '';
    return {
      entry: { file, ok, violated, final, problem },
      summary: problem ?? `${trace ? happened : 'refused'}, as expected`,
      story: steps && scenario.title ? `${printable(scenario.title)}\n${steps}` : steps,
      seconds: seconds(),
    };
  } catch (thrown) {
    const { error } = failureOf(thrown);
    return {
      entry: { file, ok: false, violated: [], final: null, error },
      summary: error,
      story: '',
      seconds: seconds(),
    };
  }
}

export function printReplayed({ entry, summary, story }: Replayed, color: boolean): string {
  const { green, red } = picocolors.createColors(color);
  const file = printable(entry.file);
  const line = entry.ok
    ? `${green('ok')}    ${file}: ${printable(summary)}`
    : `${red('FAIL')}  ${file}\n${indent(printableLines(summary))}`;
  return story ? `${entry.ok ? '' : '\n'}${story}\n\n${line}` : line;
}

export function printTotals(entries: readonly Entry[]): string {
  const passed = entries.filter(({ ok }) => ok).length;
  const unusable = entries.filter(({ error }) => error).length;
  const failed = entries.length - passed - unusable;
  const parts = [`${passed} as expected`, failed > 0 && `${failed} not`, unusable > 0 && `${unusable} unusable`];
  return `${count(entries.length, 'scenario')}: ${parts.filter(Boolean).join(', ')}.`;
}
