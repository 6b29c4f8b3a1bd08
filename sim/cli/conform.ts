import { closeSync } from 'node:fs';
import type { Command } from 'commander';
import {
  type ModelFlags,
  repeated,
  seconds,
  wholeNumber,
  withParameterFlags,
  withReportFlags,
} from './support/options.ts';

interface Flags extends ModelFlags {
  hidden?: string[];
  anyRun?: boolean;
  maxStates?: number;
  maxTime?: number;
}

async function conformLog(model: string, log: string, flags: Flags): Promise<void> {
  const [{ runJob }, { checkOutput, openInput }] = await Promise.all([
    import('./jobs/run.ts'),
    import('../node/files.ts'),
  ]);
  const { hidden, anyRun, only, maxStates, maxTime: maxSeconds } = flags;
  checkOutput(flags.out, [log]);
  // Opened here: it may be a pipe that only this process has.
  const input = log === '-' ? undefined : openInput(log);
  const options = { hidden, anyRun, only, maxStates, maxSeconds };
  try {
    await runJob({ command: 'conform', model, log: log === '-' ? 'standard input' : log, input, flags, options });
  } finally {
    if (input !== undefined) closeSync(input);
  }
}

export function register(program: Command): void {
  withReportFlags(
    withParameterFlags(program.command('conform').description("check a real system's log against its model")),
  )
    .argument('<log>', 'JSON Lines, a step a line; or - for standard input')
    .option('--hidden <kind>', 'a kind of step that is not logged, as [ACTOR.]KIND[:TYPE] (repeatable)', repeated)
    .option('--any-run', 'pass on one run that fits and breaks nothing, without following the others')
    .option('--max-states <n>', 'stop at this many states (default: 100,000, and 100 for each line)', wholeNumber(1))
    .option('--max-time <seconds>', 'stop after this long', seconds)
    .action(conformLog);
}
