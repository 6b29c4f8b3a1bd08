import type { Command } from 'commander';
import type { KeepFlags } from './jobs/keep.ts';
import { repeated, wholeNumber } from './support/options.ts';

export function register(program: Command): void {
  program
    .command('keep')
    .description('keep a counterexample as a regression, once its flaw is fixed')
    .argument('<file>', 'a scenario that used to violate a property')
    .option('--set <key=value>', 'change a parameter, if that is the fix (repeatable)', repeated)
    .option('--only <property>', 'judge this property, in place of the one that was violated (repeatable)', repeated)
    .option('--follows <n>', 'how many of its steps the model must still take (default: half)', wholeNumber(1))
    .option('--out <file>', 'write a new file here (default: change the file itself)')
    .action(async (file: string, flags: KeepFlags) => (await import('./jobs/keep.ts')).keep(file, flags));
}
