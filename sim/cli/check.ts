import { type Command, InvalidArgumentError } from 'commander';
import type { CheckOptions } from '../api.ts';
import { defaultMemoryMB, machineMB } from '../explore/search/space/limits.ts';
import type { Flags } from './jobs/job.ts';
import { oneOf, seconds, wholeNumber, withModelFlags } from './support/options.ts';

// Not imported from the search, which would then load for every command.
const REDUCTIONS = ['auto', 'none', 'symmetry', 'partial-order'] satisfies CheckOptions['reduction'][];
const SMALLEST_HEAP_MB = 512;

function partCount(text: string): number | 'auto' {
  if (text.trim().toLowerCase() === 'auto') return 'auto';
  if (Number.isSafeInteger(Number(text)) && Number(text) >= 1) return Number(text);
  throw new InvalidArgumentError('Expected auto, or a whole number from 1 up.');
}

export function register(program: Command): void {
  withModelFlags(program.command('check').description('a short random probe, then exhaustive search'))
    .option('--no-probe', 'go straight to the search, which finds a shortest counterexample')
    .option('--reduction <kind>', `${REDUCTIONS.join(', ')} (default: auto)`, oneOf('reduction', REDUCTIONS))
    .option('--max-states <n>', 'stop at this many states', wholeNumber(1))
    .option('--max-depth <n>', 'search no deeper than this many steps', wholeNumber(0))
    .option('--max-preemptions <n>', "search a program's runs with at most this many preemptions", wholeNumber(0))
    .option('--max-time <seconds>', 'stop after this long', seconds)
    .option(
      '--max-memory <mb>',
      "stop at this much memory, over all workers (default: 3/4 of the machine's)",
      wholeNumber(1),
    )
    .option('--keep-going', 'give every property a verdict, in place of stopping at the first violation')
    .option('--parts <n|auto>', 'split the search into parts; 1 keeps it whole (default: auto)', partCount)
    .option('--workers <n>', 'threads that search the parts (default: all cores)', wholeNumber(1))
    .option('--redis <url>', 'hand the parts to "weft worker" processes through this Redis')
    .option('--resume <file>', 'record finished parts here, and go on from those that it has')
    .action(async (target: string, flags: Flags) => {
      // With room to spare, so that the bound is met before V8's own limit.
      const wantedMB = Math.ceil((flags.maxMemory ?? defaultMemoryMB()) * 1.25);
      const heapMB = Math.max(SMALLEST_HEAP_MB, Math.min(machineMB(), wantedMB));
      const { runJob } = await import('./jobs/run.ts');
      await runJob({ command: 'check', target, flags: { parts: 'auto', ...flags } }, [
        `--max-old-space-size=${heapMB}`,
      ]);
    });
}
