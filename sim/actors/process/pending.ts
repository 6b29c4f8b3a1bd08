// A process's pending operations, which are its calls in flight and its timers, and which of them may happen next.
import type { Answer, Call } from '../../devices/device.ts';
import { deviceOf, isRequest } from '../../devices/registry.ts';
import { reused } from '../../kernel/stamps.ts';
import type { ChoiceData } from '../../model/actor.ts';
import { type Arrival, arrivalsIn, listenedTo, type Mail } from './mailbox.ts';
import { progressOf, type Trails, withAnswer } from './progress.ts';
import { remembered } from './remembered.ts';
import type { Asked, Started, Turn } from './runtime/turn.ts';

export interface PendingCall extends Asked {
  readonly trails?: Trails;
  /** It has taken effect, and the process has yet to hear. */
  readonly answer?: Answer;
  /** The process has called `process.exit`. The call may still take effect, but is never heard of. */
  readonly abandoned?: true;
  /** The loop comes to its check phase before it can come to this answer. */
  readonly afterImmediates?: true;
}

export interface Timer extends Started {
  readonly due: number;
  /** The loop comes to its check phase before it can come to this timer. */
  readonly afterImmediates?: true;
}

export interface PendingOperations {
  readonly calls: readonly PendingCall[];
  readonly timers: readonly Timer[];
  readonly mailbox: readonly Mail[];
}

/** One call on a device that a process may make next. */
export interface Ready {
  readonly pending: PendingCall;
  readonly branch: string;
  readonly call: Call;
  /** Its place among the calls that its request has under way side by side. */
  readonly order: number;
}

export const NOTHING: PendingOperations = { calls: [], timers: [], mailbox: [] };

export interface Moment {
  readonly now: number;
  /** The call that was answered or the timer that fired. */
  readonly cause?: number;
}

/** Work on the thread pool, a pause, the end of the loop and a request that makes no call have their answers at once. */
function pendingCallOf(asked: Asked): PendingCall {
  const { ask } = asked;
  const answer = ['compute', 'readClock', 'exit'].includes(ask.call)
    ? {}
    : isRequest(ask) && progressOf(ask, {}).answer;
  return answer ? { ...asked, answer } : asked;
}

export const isImmediate = ({ delay }: Started): boolean => delay === 0;

export function afterTurn(before: PendingOperations, turn: Turn, { now, cause }: Moment): PendingOperations {
  const { timers, mailbox } = before;
  const remains = ({ id, ask }: { id: number; ask?: Call }): boolean =>
    (id !== cause || ask?.call === 'events') && !turn.cleared.includes(id);
  const calls = [...before.calls.filter(remains), ...turn.asked.map(pendingCallOf)];
  return {
    calls,
    mailbox: listenedTo({ calls, mailbox }),
    timers: [...timers.filter(remains), ...turn.started.map((one) => ({ ...one, due: now + one.delay }))],
  };
}

/**
 * Node's loop goes round: timers, then answers (the poll phase), then immediates (the check phase). This marks what
 * cannot come before the immediates that are pending after a turn.
 */
export function inPhases(operations: PendingOperations, { phase, afterId }: Turn['task']): PendingOperations {
  const { calls, timers, mailbox } = operations;
  const hasImmediates = timers.some(isImmediate);
  function marked<TOne extends PendingCall | Timer | Mail>(one: TOne, mustWait: boolean): TOne {
    if (!hasImmediates && !one.afterImmediates) return one;
    const { afterImmediates, ...bare } = one;
    const waits = hasImmediates && (mustWait || (afterImmediates && phase !== 'check'));
    return waits ? { ...one, afterImmediates: true } : (bare as TOne);
  }
  const callWaits = ({ id, ask, blocking, trails, answer }: PendingCall): boolean =>
    !blocking &&
    ask.call !== 'receive' &&
    ((phase === 'poll' && id > afterId) || (isRequest(ask) && !trails && !answer && !!deviceOf(ask).isStepwise?.(ask)));
  // Outside those two phases, an immediate races with a new timer, which is due by then if the process is slow.
  const timerWaits = ({ id, delay }: Timer): boolean =>
    delay > 0 && (phase === 'poll' || (phase === 'timers' && id > afterId));
  return {
    calls: calls.map((call) => marked(call, hasImmediates && callWaits(call))),
    timers: timers.map((timer) => marked(timer, timerWaits(timer))),
    mailbox: mailbox.map((mail) => marked(mail, false)),
  };
}

export const blockerOf = ({ calls }: PendingOperations): PendingCall | undefined =>
  calls.find(({ blocking }) => blocking);

/** Whether the process could hear of this call now: inside a blocking call, it hears of no other. */
export const canHear = (operations: PendingOperations, { id, abandoned, afterImmediates }: PendingCall): boolean =>
  !abandoned && !afterImmediates && (blockerOf(operations)?.id ?? id) === id;

/** What the process waits for with `receive()`, if it could take a message now. */
export const receiverOf = (operations: PendingOperations): PendingCall | undefined =>
  operations.calls.find((pending) => pending.ask.call === 'receive' && canHear(operations, pending));

/** The events that the process could hear now. */
export const readyEvents = (operations: PendingOperations): Arrival[] =>
  arrivalsIn(operations).filter(({ listener }) => canHear(operations, listener));

/** One pending call stands in very many states, beside each way in which the others can have gone on. */
const readyOf = remembered((pending: PendingCall): readonly Ready[] => {
  const { ask, answer, trails = {} } = pending;
  if (answer || !isRequest(ask)) return [];
  return progressOf(ask, trails).next.map((next) => ({ pending, ...next }));
});

export function readyCalls({ calls }: PendingOperations): Ready[] {
  const ready: Ready[] = [];
  for (const pending of calls) ready.push(...readyOf(pending));
  return ready;
}

/** What is still pending after `process.exit`: the calls that Node's thread pool may yet make. */
export function afterExit(operations: PendingOperations): PendingOperations {
  const underWay = new Set(readyCalls(operations).map(({ pending }) => pending));
  return { ...NOTHING, calls: [...underWay].map((pending) => ({ ...pending, abandoned: true })) };
}

export const isExiting = ({ calls }: PendingOperations): boolean => calls.some(({ abandoned }) => abandoned);

export function readyFor(operations: PendingOperations, { id, branch }: { id: number; branch: string }): Ready {
  const pending = operations.calls.find((call) => call.id === id) as PendingCall;
  return readyOf(pending).find((ready) => ready.branch === branch) as Ready;
}

export function withProgress(pending: PendingCall, branch: string, answer: Answer): PendingCall {
  const { trails: before = {}, ...asked } = pending;
  const trails = withAnswer(pending.ask, before, branch, answer);
  const progress = progressOf(pending.ask, trails);
  return progress.answer ? { ...asked, answer: progress.answer } : { ...asked, trails };
}

const outcomesOf = remembered((_: Ready) => new Map<unknown, PendingCall>());

/** As `withProgress`. Answers come from the kernel, where equal values are one object. */
export function afterAnswer(ready: Ready, answer: Answer): PendingCall {
  const [outcomes, key] = [outcomesOf(ready), answer.error ?? answer.value];
  if (!outcomes.has(key)) outcomes.set(key, reused(withProgress(ready.pending, ready.branch, answer)));
  return outcomes.get(key) as PendingCall;
}

export function withCall(operations: PendingOperations, changed: PendingCall): PendingOperations {
  return {
    timers: operations.timers,
    mailbox: operations.mailbox,
    calls: operations.calls.map((call) => (call.id === changed.id ? changed : call)),
  };
}

export function answeredCalls(operations: PendingOperations): PendingCall[] {
  return operations.calls.filter((pending) => pending.answer && canHear(operations, pending));
}

/** A loop that is busy makes any timer late, so one is sure to come first only if it was set no later and is no longer. */
export function mustPrecede(first: Timer, second: Timer): boolean {
  if (isImmediate(first) !== isImmediate(second) || first.setAt > second.setAt) return false;
  return first.delay < second.delay || (first.delay === second.delay && first.id < second.id);
}

/** The timers that may fire next, the likeliest first. A loop that is about to end runs only those that are due. */
export function readyTimers(operations: PendingOperations & { readonly now: number }): Timer[] {
  const { calls, timers, now } = operations;
  if (blockerOf(operations)) return [];
  const isEnding = calls.some(({ ask }) => ask.call === 'exit');
  return timers
    .filter((timer) => !timer.afterImmediates && !timers.some((other) => mustPrecede(other, timer)))
    .filter((timer) => !isEnding || (timer.due <= now && !isImmediate(timer)))
    .sort((first, second) => first.due - second.due);
}

/** What `setup` and `verify` do next. They run alone: one call at a time, in order, and a timer only when idle. */
export function nextAlone(
  operations: PendingOperations & { readonly now: number },
  mayFire: (timer: Timer) => boolean,
): { answered?: PendingCall; ready?: Ready; arrival?: Arrival; timer?: Timer } {
  const [answered] = answeredCalls(operations);
  if (answered) return { answered };
  const [ready] = readyCalls(operations);
  if (ready) return { ready };
  const [arrival] = readyEvents(operations);
  return arrival ? { arrival } : { timer: readyTimers(operations).find(mayFire) };
}

export const subjectOf = (ask: Call): ChoiceData => (isRequest(ask) ? deviceOf(ask).subject(ask) : {});
