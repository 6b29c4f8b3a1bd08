import { lock } from '@bybrave/proper-lockfile2';
import type { ProcessArgument } from 'weft-testbed/programs';

export { leaveLock, verify } from './stale-lock.app.ts';

export function take({ idle }: ProcessArgument): Promise<boolean> {
  // The package gives up its locks as the process exits, so this keeps it alive until all have tried.
  idle();
  return lock('/db', { realpath: false, onCompromised: () => {} }).then(
    () => true,
    () => false,
  );
}
