import { totalmem } from 'node:os';
import type { Command } from 'commander';
import type { CheckOptions } from '../api.ts';
import { type ModelFlags, oneOf, seconds, wholeNumber, withModelFlags } from './support/options.ts';

// Not imported from the search, which would then load for every command.
const REDUCTIONS = ['auto', 'none', 'symmetry', 'partial-order'] satisfies CheckOptions['reduction'][];
const SMALLEST_HEAP_MB = 512;

interface Flags extends ModelFlags, Pick<CheckOptions, 'probe' | 'shrink' | 'reduction' | 'maxStates' | 'maxDepth'> {
  maxTime?: number;
  maxMemory?: number;
}

/** A container's limit counts, where there is one. */
const machineMB = (): number => Math.floor(Math.min(totalmem(), process.constrainedMemory() || Infinity) / 2 ** 20);

export function register(program: Command): void {
  withModelFlags(program.command('check').description('a short random probe, then exhaustive search'))
    .option('--no-probe', 'go straight to the search, which finds a shortest counterexample')
    .option('--reduction <kind>', `${REDUCTIONS.join(', ')} (default: auto)`, oneOf('reduction', REDUCTIONS))
    .option('--max-states <n>', 'stop at this many states', wholeNumber(1))
    .option('--max-depth <n>', 'search no deeper than this many steps', wholeNumber(0))
    .option('--max-time <seconds>', 'stop after this long', seconds)
    .option('--max-memory <mb>', "stop at this much memory (default: 3/4 of the machine's)", wholeNumber(1))
    .action(async (model: string, flags: Flags) => {
      const { probe, shrink, reduction, maxStates, maxDepth, maxTime: maxSeconds } = flags;
      const maxMemoryMB = flags.maxMemory ?? Math.floor(machineMB() * 0.75);
      const options = { probe, shrink, reduction, maxStates, maxDepth, maxSeconds, maxMemoryMB };
      // With room to spare, so that the bound is met before V8's own limit.
      const heapMB = Math.max(SMALLEST_HEAP_MB, Math.min(machineMB(), Math.ceil(maxMemoryMB * 1.25)));
      const { runJob } = await import('./jobs/run.ts');
      await runJob({ command: 'check', model, flags, options }, [`--max-old-space-size=${heapMB}`]);
    });
}
