import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { parentPort, workerData } from 'node:worker_threads';
import type { LastWords, Order, WatchdogData } from './watchdog.ts';

const POLL_MILLISECONDS = 100;
/** A main thread that is inside a native call does not answer. */
const STACK_PATIENCE_MILLISECONDS = 1000;

const { parent, descriptor }: WatchdogData = workerData;

/** The inspector interrupts the main thread, and evaluates on top of whatever that is running. */
async function mainStack(): Promise<unknown> {
  const session = new (await import('node:inspector/promises')).Session();
  session.connectToMainThread();
  const expression = 'Error.stackTraceLimit = 200, new Error().stack';
  return (await session.post('Runtime.evaluate', { expression })).result.value;
}

let deadline = Number.POSITIVE_INFINITY;
let saved: unknown;
parentPort?.on('message', (order: Order) => {
  if ('saved' in order) ({ saved } = order);
  else deadline = performance.now() + order.seconds * 1000;
});

try {
  // An orphan is given another parent.
  while (process.ppid === parent && performance.now() < deadline) await sleep(POLL_MILLISECONDS);
  if (process.ppid === parent) {
    const stack = await Promise.race([mainStack().catch(() => {}), sleep(STACK_PATIENCE_MILLISECONDS)]);
    writeFileSync(descriptor, JSON.stringify({ stack: String(stack ?? ''), saved } satisfies LastWords));
  }
} finally {
  process.kill(process.pid, 'SIGKILL');
}
