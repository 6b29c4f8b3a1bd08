import { failureOf } from '../support/output.ts';
import { describeProgress } from '../support/progress.ts';
import type { ToChild, ToParent } from './job.ts';

const interrupt = new AbortController();

/** Exits once the message is out, whatever timers the model has left running. */
function finish(message: ToParent): void {
  process.send?.(message, () => process.exit());
}

// The terminal sends Ctrl-C here too, but the parent decides what it means.
process.on('SIGINT', () => {});
process.on('disconnect', () => process.exit());
process.on('uncaughtException', (error) => finish({ failure: failureOf(error) }));
process.on('message', async (message: ToChild) => {
  if (message === 'interrupt') return interrupt.abort();
  const { perform } = await import('./perform.ts');
  perform(message, {
    signal: interrupt.signal,
    onProgress: (progress) => process.send?.({ progress: describeProgress(progress) } satisfies ToParent),
  }).then(
    (outcome) => finish({ outcome }),
    (error) => finish({ failure: failureOf(error) }),
  );
});
