import type { Command } from 'commander';
import type { Flags } from './jobs/job.ts';
import { repeated, seconds, wholeNumber, withParameterFlags, withReportFlags } from './support/options.ts';

async function conformLog(model: string, log: string, flags: Flags): Promise<void> {
  const [{ runJob }, { checkOutput, openInput }] = await Promise.all([
    import('./jobs/run.ts'),
    import('../node/files.ts'),
  ]);
  checkOutput(flags.out, [log]);
  // Opened here: it may be a pipe that only this process has.
  const opened = log === '-' ? { name: 'standard input' } : { name: log, descriptor: openInput(log) };
  await runJob({ command: 'conform', target: model, flags, log: opened });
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
