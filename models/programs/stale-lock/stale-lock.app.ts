import assert from 'node:assert';
import { mkdir, utimes } from 'node:fs/promises';
import lockfile from 'proper-lockfile';
import type { ProcessArgument, VerifyArgument } from 'weft-testbed/programs';

/** What a holder that died long ago leaves behind. */
export async function leaveLock({ params }: ProcessArgument): Promise<void> {
  if (!params.stale) return;
  await mkdir('/db.lock');
  await utimes('/db.lock', 0, 0);
}

export function take({ idle }: ProcessArgument): Promise<boolean> {
  // proper-lockfile gives up its locks as the process exits, so this keeps it alive until all have tried.
  idle();
  return lockfile.lock('/db', { realpath: false, onCompromised: () => {} }).then(
    () => true,
    () => false,
  );
}

export function verify({ results }: VerifyArgument): void {
  const holders = Object.keys(results).filter((id) => results[id].value);
  assert(holders.length <= 1, `${holders.join(' and ')} both hold the lock`);
}
