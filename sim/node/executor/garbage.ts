import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

const WORTH_COLLECTING_BYTES = 64 * 2 ** 20;

let collect: (() => void) | undefined;

/** Between two parts nearly all of the heap is garbage, which is cheap to collect now. V8 would wait until it had grown. */
export function collectGarbage(): void {
  if (getHeapStatistics().used_heap_size < WORTH_COLLECTING_BYTES) return;
  setFlagsFromString('--expose-gc');
  collect ??= runInNewContext('gc') as () => void;
  collect();
}
