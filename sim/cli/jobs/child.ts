import { setFlagsFromString } from 'node:v8';
import type { Progress } from '../../model/report.ts';
import { observe } from '../../node/fingerprint/observe.ts';
import { startWatchdog } from '../../node/watchdog.ts';
import { failureOf } from '../support/output.ts';
import type { ToChild, ToParent } from './job.ts';

// One line of code makes both the few values that are interned and the many equal ones that die at once. V8 would take
// it for a source of lasting objects, and put them all in the old generation.
setFlagsFromString('--no-allocation-site-pretenuring');

const watchdog = startWatchdog();
const interrupt = new AbortController();

/** Exits once the message is out, whatever timers the model has left running. */
function finish(message: ToParent): void {
  process.send?.(message, () => process.exit());
}

function onProgress(progress: Progress): void {
  if (progress.phase === 'shrink') watchdog.save(progress.scenario);
  process.send?.({ progress } satisfies ToParent);
}

// The terminal sends Ctrl-C here too, but the parent decides what it means.
process.on('SIGINT', () => {});
process.on('disconnect', () => process.exit());
process.on('uncaughtException', (error) => finish({ failure: failureOf(error) }));
process.on('message', async (message: ToChild) => {
  if (message === 'interrupt') return interrupt.abort();
  // A resume file belongs to one build, so its fingerprint has the engine too.
  if (message.flags.resume !== undefined) observe();
  const { perform } = await import('./perform.ts');
  perform(message, { signal: interrupt.signal, onProgress }, watchdog.allow).then(
    (outcome) => finish({ outcome }),
    (error) => finish({ failure: failureOf(error) }),
  );
});
