// A process's pending operations, which are its calls in flight and its timers, and which of them may happen next.
import type { Answer, Call } from '../../devices/device.ts';
import { isRequest } from '../../devices/registry.ts';
import { progressOf, type Trails, withAnswer } from './progress.ts';
import type { Asked, Started, Turn } from './runtime/turn.ts';

export interface PendingCall extends Asked {
  readonly trails?: Trails;
  /** It has taken effect, and the process has yet to hear. */
  readonly answer?: Answer;
  /** The process has called `process.exit`. The call may still take effect, but is never heard of. */
  readonly abandoned?: true;
}

export interface Timer extends Started {
  readonly due: number;
  /** How many answers the process had had when it was set. Any time may pass while a call is in flight. */
  readonly epoch: number;
  /** An immediate that the answer to a call set. Node runs it before any timer that was set with it. */
  readonly urgent: boolean;
}

export interface PendingOperations {
  readonly calls: readonly PendingCall[];
  readonly timers: readonly Timer[];
}

/** One call on a device that a process may make next. */
export interface Ready {
  readonly pending: PendingCall;
  readonly branch: string;
  readonly call: Call;
}

export const NOTHING: PendingOperations = { calls: [], timers: [] };

export interface Moment {
  readonly now: number;
  readonly epoch: number;
  /** The call that was answered or the timer that fired. */
  readonly cause?: number;
}

/** Work on the thread pool, and a request that makes no call, have their answers from the start. */
function pendingCallOf(asked: Asked): PendingCall {
  const { ask } = asked;
  const answer = ask.call === 'compute' ? {} : isRequest(ask) && progressOf(ask, {}).answer;
  return answer ? { ...asked, answer } : asked;
}

export function afterTurn(
  { calls, timers }: PendingOperations,
  turn: Turn,
  { now, epoch, cause }: Moment,
): PendingOperations {
  const wasAnswered = calls.some(({ id }) => id === cause);
  const asked = turn.asked.map(pendingCallOf);
  const started = turn.started.map((one) => ({
    ...one,
    due: now + one.delay,
    epoch,
    urgent: wasAnswered && one.delay === 0,
  }));
  return {
    calls: [...calls.filter(({ id }) => id !== cause), ...asked],
    timers: [...timers.filter(({ id }) => id !== cause && !turn.cleared.includes(id)), ...started],
  };
}

export const blockerOf = ({ calls }: PendingOperations): PendingCall | undefined =>
  calls.find(({ blocking }) => blocking);

/** Whether the process could hear of this call now: inside a blocking call, it hears of no other. */
export const canHear = (operations: PendingOperations, { id, abandoned }: PendingCall): boolean =>
  !abandoned && (blockerOf(operations)?.id ?? id) === id;

export function readyCalls({ calls }: PendingOperations): Ready[] {
  return calls.flatMap((pending) => {
    const { ask, answer, trails = {} } = pending;
    if (answer || !isRequest(ask)) return [];
    return progressOf(ask, trails).next.map((next) => ({ pending, ...next }));
  });
}

/** What is still pending after `process.exit`: the calls that Node's thread pool may yet make. */
export function afterExit(operations: PendingOperations): PendingOperations {
  const underWay = new Set(readyCalls(operations).map(({ pending }) => pending));
  return { calls: [...underWay].map((pending) => ({ ...pending, abandoned: true })), timers: [] };
}

export const isExiting = ({ calls }: PendingOperations): boolean => calls.some(({ abandoned }) => abandoned);

export function readyFor(operations: PendingOperations, { id, branch }: { id: number; branch: string }): Ready {
  return readyCalls(operations).find((ready) => ready.pending.id === id && ready.branch === branch) as Ready;
}

export function withProgress(pending: PendingCall, branch: string, answer: Answer): PendingCall {
  const { trails: before = {}, ...asked } = pending;
  const trails = withAnswer(pending.ask, before, branch, answer);
  const progress = progressOf(pending.ask, trails);
  return progress.answer ? { ...asked, answer: progress.answer } : { ...asked, trails };
}

export function withCall(operations: PendingOperations, changed: PendingCall): PendingOperations {
  return {
    timers: operations.timers,
    calls: operations.calls.map((call) => (call.id === changed.id ? changed : call)),
  };
}

export function answeredCalls(operations: PendingOperations): PendingCall[] {
  return operations.calls.filter((pending) => pending.answer && canHear(operations, pending));
}

function mustPrecede(first: Timer, second: Timer): boolean {
  if (second.delay === 0) return first.delay === 0 && first.id < second.id;
  if (first.epoch > second.epoch) return false;
  // An immediate races with a timer of one millisecond.
  if (first.delay === 0) return first.due + 1 < second.due || (first.urgent && first.epoch === second.epoch);
  return first.due < second.due || (first.due === second.due && first.id < second.id);
}

/** The timers that may fire next, the likeliest first. */
export function readyTimers(operations: PendingOperations): Timer[] {
  const { timers } = operations;
  const ready = blockerOf(operations)
    ? []
    : timers.filter((timer) => !timers.some((other) => mustPrecede(other, timer)));
  return ready.sort((first, second) => first.due - second.due);
}

/** What `setup` and `verify` do next. They run alone: one call at a time, in order, and a timer only when idle. */
export function nextAlone(operations: PendingOperations): { answered?: PendingCall; ready?: Ready; timer?: Timer } {
  const [answered] = answeredCalls(operations);
  if (answered) return { answered };
  const [ready] = readyCalls(operations);
  return ready ? { ready } : { timer: readyTimers(operations)[0] };
}

/** Once its export has returned, a process waits for no message and no timer. */
export const hasCallsInFlight = ({ calls }: PendingOperations): boolean =>
  calls.some(({ ask }) => ask.call !== 'receive');
