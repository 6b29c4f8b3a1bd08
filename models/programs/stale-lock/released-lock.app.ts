import assert from 'node:assert';
import { setTimeout as sleep } from 'node:timers/promises';
import lockfile from 'proper-lockfile';
import type { ProcessArgument } from 'weft-testbed/programs';

/** The heartbeat comes after 5 s. Without an `onCompromised`, the package throws the error itself. */
export async function hold({ params }: ProcessArgument<{ holdMs: number }>): Promise<void> {
  const release = await lockfile.lock('/db', {
    realpath: false,
    onCompromised: () => assert.fail('a lock that nobody else wants is reported as compromised'),
  });
  await sleep(params.holdMs);
  await release();
}
