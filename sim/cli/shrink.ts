import type { Command } from 'commander';
import { type ReportFlags, withReportFlags } from './support/options.ts';

export function register(program: Command): void {
  withReportFlags(program.command('shrink').description('minimise a failing scenario'))
    .argument('<file>', 'a scenario that violates a property')
    .action(async (file: string, flags: ReportFlags) => {
      const { runJob } = await import('./jobs/run.ts');
      await runJob({ command: 'shrink', target: file, flags });
    });
}
