import { dirname } from 'node:path';
import { WeftError } from '../../model/errors.ts';
import { printable, printableLines } from '../../model/printable.ts';
import { checkOutput, readText, writeNewText, writeText } from '../../node/files.ts';
import { inFile, placedIn, readScenario } from '../../node/scenarios.ts';
import { printTrace } from '../../report/print.ts';
import { keptAsFixed } from '../../trace/keep.ts';
import { migrate } from '../../trace/migrations/migrate.ts';
import { parseScenario } from '../../trace/parse.ts';
import { showingSteps } from '../../trace/print-error.ts';
import { isInconclusive, replay } from '../../trace/replay.ts';
import { EXIT, hasColor, print, sendLogsToStderr } from '../support/output.ts';
import { staysFixed } from '../support/replayed.ts';
import { diffOf, printDiff } from '../support/rewritten.ts';
import { settingsFrom } from './parameters.ts';

export interface KeepFlags {
  set?: string[];
  only?: string[];
  follows?: number;
  out?: string;
}

/** Writes the file only if it then passes. */
export async function keep(file: string, { set = [], only, follows, out }: KeepFlags): Promise<void> {
  sendLogsToStderr();
  const { scenario: old, loaded } = await readScenario(file);
  checkOutput(out, [file, loaded.path]);
  const before = readText(file);
  const params = Object.assign({}, ...settingsFrom(loaded.model, set));
  const model = out === undefined ? undefined : placedIn(dirname(out), old, loaded).model;
  const text = keptAsFixed(before, file, { only, params, follows, model });
  const scenario = migrate(parseScenario(text, file), loaded.model);
  const { problem, vacuity, trace, fixed } = await inFile(file, () =>
    showingSteps(loaded.model, scenario.params, () => replay(loaded.model, scenario)),
  );
  const color = hasColor();
  if (problem !== undefined || !fixed) {
    print(`${trace ? `${printTrace(trace, { color })}\n\n` : ''}${printableLines(`Not kept. ${problem}`)}`);
    process.exitCode = isInconclusive({ problem, vacuity }) ? EXIT.inconclusive : EXIT.failed;
    return;
  }
  if (out === undefined) writeText(file, text);
  else if (!writeNewText(out, text)) throw new WeftError(`${out}: This file exists. Name another.`);
  if (text !== before) print(`${printDiff(diffOf(before, text), color)}\n`);
  print(printable(`Kept as ${out ?? file}: ${staysFixed(fixed)}.`));
}
