import type { Command } from 'commander';
import { printable } from '../model/printable.ts';
import { wholeNumber } from './support/options.ts';

async function serve(nameOrPath: string | undefined, flags: { redis: string; workers?: number }): Promise<void> {
  const { loadModel } = await import('../node/models.ts');
  const { workerCount } = await import('../node/executor/executor.ts');
  const { startWorker } = await import('../node/executor/redis/worker.ts');
  const log = (line: string): void => console.error(printable(line));
  const concurrency = workerCount(flags.workers);
  const model = nameOrPath === undefined ? undefined : await loadModel(nameOrPath);
  const stop = await startWorker(flags.redis, { model, concurrency, log });
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, stop);
  const own = model?.builtIn === false ? `${model.model.name} and ` : '';
  log(`Serving ${own}the built-in models, ${concurrency} at a time (Ctrl-C ends it).`);
}

export function register(program: Command): void {
  program
    .command('worker')
    .description('work for "weft check --redis" and "weft simulate --redis"')
    .argument('[model]', 'a model file to serve beside the built-in models')
    .requiredOption('--redis <url>', 'such as redis://localhost:6379')
    .option('--workers <n>', 'jobs at a time (default: all cores)', wholeNumber(1))
    .action(serve);
}
