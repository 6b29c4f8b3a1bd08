import type { Command } from 'commander';
import { EXIT, hasColor, print, printJson, sendLogsToStderr, warn } from './support/output.ts';
import type { Replayed } from './support/replayed.ts';

interface Flags {
  json?: boolean;
  junit?: string;
  update?: boolean;
}

const OUTDATED_ADVICE = 'If the model has renamed something, try --update. If its flaw is fixed, use "npx weft keep".';

async function replayAll(paths: string[], { json, junit, update }: Flags): Promise<void> {
  sendLogsToStderr();
  const [{ checkOutput, writeText }, { scenarioFiles }, { attempt, attemptUpdating, printReplayed, printTotals }] =
    await Promise.all([import('../node/files.ts'), import('../node/scenarios.ts'), import('./support/replayed.ts')]);
  const files = scenarioFiles(paths);
  checkOutput(junit, files);
  const results: Replayed[] = [];
  for (const file of files) {
    const result = await (update ? attemptUpdating : attempt)(file, {
      alone: files.length === 1,
      color: hasColor() && !junit,
    });
    results.push(result);
    if (result.row.error) warn(`weft: ${result.row.error}`);
    else if (!json) print(printReplayed(result, hasColor()));
  }
  const rows = results.map(({ row }) => row);
  if (junit) writeText(junit, (await import('./support/junit.ts')).toJunit(results));
  if (json) printJson(rows);
  else if (files.length > 1) print(`\n${printTotals(rows)}`);
  if (!json && !update && results.some(({ outdated }) => outdated)) warn(OUTDATED_ADVICE);
  if (rows.some(({ error }) => error)) process.exitCode = EXIT.unusable;
  else if (rows.some(({ ok, inconclusive }) => !ok && !inconclusive)) process.exitCode = EXIT.failed;
  else if (rows.some(({ ok }) => !ok)) process.exitCode = EXIT.inconclusive;
}

export function register(program: Command): void {
  program
    .command('replay')
    .description('replay scenarios against their expectations')
    .argument('<path...>', 'scenario files, or folders of them')
    .option('--update', 'repair what the model has renamed, in each file that then passes')
    .option('--junit <file>', 'also write the results as JUnit XML')
    .option('--json', 'print an array with an entry for each file')
    .action(replayAll);
}
