import { type Command, InvalidArgumentError } from 'commander';
import { STRATEGIES } from '../explore/random/strategies.ts';
import type { Flags } from './jobs/job.ts';
import { oneOf, seconds, wholeNumber, withModelFlags } from './support/options.ts';

function parseShard(text: string): Flags['shard'] {
  const [, index, count] = (/^(\d+)\/(\d+)$/.exec(text) ?? []).map(Number);
  if (index >= 1 && index <= count) return { index, count };
  throw new InvalidArgumentError('Expected I/N with I from 1 to N, such as 2/4.');
}

export function register(program: Command): void {
  withModelFlags(program.command('simulate').description('seeded random runs'))
    .option('--runs <n>', 'how many, over all shards (default: 1000)', wholeNumber(1))
    .option('--seed <n>', 'the same seed gives the same runs (default: 1)', wholeNumber(0))
    .option('--strategy <name>', `${STRATEGIES.join(', ')} (default: swarm)`, oneOf('strategy', STRATEGIES))
    .option('--keep-going', 'count every failing run, in place of stopping at the first')
    .option('--max-time <seconds>', 'stop after this long', seconds)
    .option('--workers <n>', 'threads (default: all cores)', wholeNumber(1))
    .option('--shard <i/n>', 'make only the i-th of n parts of the runs', parseShard)
    .option('--redis <url>', 'hand the runs to "weft worker" processes through this Redis')
    .action(async (target: string, flags: Flags) => {
      await (await import('./jobs/run.ts')).runJob({ command: 'simulate', target, flags });
    });
}
