import { isPresent } from '../../../models/kit/membership/presence.ts';
import type { ActorState } from '../../../sim/viewer.ts';

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export { clip } from '../../../sim/viewer.ts';

const conjunction = new Intl.ListFormat('en-GB');

/** "a, b and c", with all past the first few only counted. */
export function listed(items: readonly string[], most = 4): string {
  return conjunction.format(items.length > most + 1 ? [...items.slice(0, most), `${items.length - most} more`] : items);
}

/** Why a replica is out of touch, if it is. */
export function absenceOf(replica: ActorState): string | undefined {
  if (!isPresent(replica)) return String(replica.value);
  return replica.hasTag('offline') ? 'offline' : undefined;
}

export function replicaStatus(replica: ActorState, compactions: number): string {
  return absenceOf(replica) ?? (compactions > 0 ? `after ${plural(compactions, 'compaction')}` : '');
}
