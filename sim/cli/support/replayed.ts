import picocolors from 'picocolors';
import { isWeftError } from '../../model/errors.ts';
import { count, printable, printableLines } from '../../model/printable.ts';
import { replayFile } from '../../node/replay.ts';
import { indent, printTrace } from '../../report/print.ts';
import { isInconclusive, type Replay } from '../../trace/replay.ts';
import { failureOf } from './output.ts';
import { printDiff, type Update, update } from './rewritten.ts';

/** An item of `weft replay --json`. */
interface ReplayRow extends Update {
  file: string;
  ok: boolean;
  violated: string[];
  final: unknown;
  /** Why the scenario is not as expected. */
  problem?: string;
  /** The only problem is that it checks nothing. */
  inconclusive?: true;
  /** Why the file cannot be used. */
  error?: string;
  fixed?: Replay['fixed'];
}

export interface Replayed {
  row: ReplayRow;
  /** What happened, in a few words. */
  summary: string;
  /** Its steps, if it is not as expected or is replayed alone. */
  story: string;
  seconds: number;
  /** It fails as it would if its model had been changed since. */
  outdated?: boolean;
}

interface Telling {
  alone: boolean;
  color: boolean;
}

export function staysFixed({ properties, followed, steps, states }: NonNullable<Replay['fixed']>): string {
  const effort = `${followed} of ${count(steps, 'step')} followed, ${count(states, 'state')} searched`;
  return `${properties.join(', ')} ${properties.length > 1 ? 'stay' : 'stays'} fixed (${effort})`;
}

/** Replays one file. Whatever is wrong with it ends up in the result. */
export async function attempt(file: string, { alone, color }: Telling): Promise<Replayed> {
  const started = performance.now();
  const seconds = (): number => (performance.now() - started) / 1000;
  try {
    const { ok, violated, final = null, problem, vacuity, trace, scenario, fixed, outdated } = await replayFile(file);
    const happened = violated.length > 0 ? `violates ${violated.join(', ')}` : 'violates nothing';
    // A step that is not enabled is already the problem.
    const steps = trace && (alone || !ok) ? printTrace({ ...trace, failure: undefined }, { color }) : '';
    return {
      row: {
        file,
        ok,
        violated,
        final,
        problem,
        fixed,
        ...(isInconclusive({ problem, vacuity }) && { inconclusive: true as const }),
      },
      summary: problem ?? (fixed ? staysFixed(fixed) : `${trace ? happened : 'refused'}, as expected`),
      story: steps && scenario.title ? `${printable(scenario.title)}\n${steps}` : steps,
      seconds: seconds(),
      outdated,
    };
  } catch (thrown) {
    const { message: error } = failureOf(thrown);
    return {
      row: { file, ok: false, violated: [], final: null, error },
      summary: error,
      story: '',
      seconds: seconds(),
      outdated: isWeftError(thrown) && thrown.code === 'unknown-name',
    };
  }
}

/** As `attempt`, after repairing the file if it is not as expected. */
export async function attemptUpdating(file: string, telling: Telling): Promise<Replayed> {
  const first = await attempt(file, telling);
  if (first.row.ok) return first;
  const { updated, notUpdated } = await update(file).catch((thrown): Update => {
    const { message: error } = failureOf(thrown);
    return error === first.row.error ? {} : { notUpdated: error };
  });
  if (updated) {
    const second = await attempt(file, telling);
    const story = `${printable(`Updated ${file}: ${updated.changes.join('; ')}.`)}\n${printDiff(updated.diff, telling.color)}`;
    return { ...second, row: { ...second.row, updated }, story };
  }
  if (notUpdated === undefined) return first;
  const summary = `${first.summary}\nNot updated. ${notUpdated}`;
  return { ...first, summary, row: { ...first.row, notUpdated, error: first.row.error && summary } };
}

export function printReplayed({ row, summary, story }: Replayed, color: boolean): string {
  const { green, red } = picocolors.createColors(color);
  const file = printable(row.file);
  const line = row.ok
    ? `${green('ok')}    ${file}: ${printable(summary)}`
    : `${red('FAIL')}  ${file}\n${indent(printableLines(summary))}`;
  return story ? `${row.ok ? '' : '\n'}${story}\n\n${line}` : line;
}

export function printTotals(rows: readonly ReplayRow[]): string {
  const passed = rows.filter(({ ok }) => ok).length;
  const unusable = rows.filter(({ error }) => error).length;
  const failed = rows.length - passed - unusable;
  const parts = [`${passed} as expected`, failed > 0 && `${failed} not`, unusable > 0 && `${unusable} unusable`];
  return `${count(rows.length, 'scenario')}: ${parts.filter(Boolean).join(', ')}.`;
}
