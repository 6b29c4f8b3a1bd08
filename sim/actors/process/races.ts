// When the calls of `verify` race. It makes them one at a time, the oldest first, as most only read, and to try those in
// every order would multiply each end of a run. That is not enough once a call changes something.
import { deviceOf, isRequest } from '../../devices/registry.ts';
import type { History } from './histories.ts';
import type { PendingOperations } from './pending.ts';
import type { Asked, Turn } from './runtime/turn.ts';

/** The step by which `verify` lets its calls race though they only read. A search skips it until `mayOvertake`. */
export const RACE = 'race';

const changes = ({ ask }: Asked): boolean => isRequest(ask) && deviceOf(ask).changes?.(ask) === true;

export const requestsIn = ({ calls }: PendingOperations): Asked[] => calls.filter(({ ask }) => isRequest(ask));

/**
 * Whether the calls in flight after a turn race: there are several, and one changes something. They go on racing until the
 * last of them is answered, so that no step takes another's turn away.
 */
export function racesAfter(pending: PendingOperations, { asked }: Turn, wasRacing: boolean): boolean {
  if (asked.length === 0) return wasRacing;
  const requests = requestsIn(pending);
  if (wasRacing && requests.some(({ id }) => id < asked[0].id)) return true;
  return requests.length > 1 && requests.some(changes);
}

/** Whether the last turn asks for a change that has not waited for some earlier call, and so could have come before it. */
export function mayOvertake(history: History): boolean {
  if (!history.turn.asked.some(changes)) return false;
  const [awaited, passed] = [new Set<number>(), new Set<number>()];
  for (let at: History | undefined = history; at; at = at.last?.before) {
    const { asked, started, gathered = [] } = at.turn;
    if (asked.some(({ id, ask }) => isRequest(ask) && passed.has(id) && !awaited.has(id))) return true;
    if (!at.last) break;
    const { id } = at.last.input;
    const leadsThere = at === history || awaited.has(id) || [...asked, ...started].some((one) => awaited.has(one.id));
    if (leadsThere) for (const one of [id, ...gathered]) awaited.add(one);
    else passed.add(id);
  }
  return false;
}
