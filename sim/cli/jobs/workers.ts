import { availableParallelism } from 'node:os';
import { wholeNumber } from '../../explore/random/options.ts';

const MAX_WORKERS = 256;

export function workerCount(workers = Math.min(availableParallelism(), MAX_WORKERS)): number {
  return wholeNumber('The number of workers', workers, 1, MAX_WORKERS);
}
