// What a process is waiting for, and which of it may happen next.
import type { Answer, DeviceCall } from '../calls/calls.ts';
import { progressOf, type Request, type Trails, withAnswer } from '../calls/routines.ts';
import type { Ask, Asked, Started, Turn } from '../runtime/turn.ts';

export interface Pending extends Asked {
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

export interface Agenda {
  readonly calls: readonly Pending[];
  readonly timers: readonly Timer[];
}

/** One system call, or call on the store, that a process may make next. */
export interface Ready {
  readonly pending: Pending;
  readonly branch: string;
  readonly call: DeviceCall;
}

export const NOTHING: Agenda = { calls: [], timers: [] };

export interface Moment {
  readonly now: number;
  readonly epoch: number;
  /** The call that was answered or the timer that fired. */
  readonly cause?: number;
}

const needsNoDevice = (ask: Ask): boolean =>
  ask.call === 'compute' || (ask.call === 'sequence' && ask.calls.length === 0);

export function afterTurn({ calls, timers }: Agenda, turn: Turn, { now, epoch, cause }: Moment): Agenda {
  const wasAnswered = calls.some(({ id }) => id === cause);
  const asked = turn.asked.map((one) => (needsNoDevice(one.ask) ? { ...one, answer: {} } : one));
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

export const blockerOf = ({ calls }: Agenda): Pending | undefined => calls.find(({ blocking }) => blocking);

/** Whether the process could hear of this call now: inside a blocking call, it hears of no other. */
export const canHear = (agenda: Agenda, { id, abandoned }: Pending): boolean =>
  !abandoned && (blockerOf(agenda)?.id ?? id) === id;

export function readyCalls({ calls }: Agenda): Ready[] {
  return calls.flatMap((pending) => {
    const { ask, answer, trails = {} } = pending;
    if (answer || ask.call === 'receive' || ask.call === 'choose') return [];
    return progressOf(ask as Request, trails).next.map((next) => ({ pending, ...next }));
  });
}

/** What is left of an agenda after `process.exit`: the calls that Node's thread pool may yet make. */
export function afterExit(agenda: Agenda): Agenda {
  const underWay = new Set(readyCalls(agenda).map(({ pending }) => pending));
  return { calls: [...underWay].map((pending) => ({ ...pending, abandoned: true })), timers: [] };
}

export const isExiting = ({ calls }: Agenda): boolean => calls.some(({ abandoned }) => abandoned);

export function readyFor(agenda: Agenda, { id, branch }: { id: number; branch: string }): Ready {
  return readyCalls(agenda).find((ready) => ready.pending.id === id && ready.branch === branch) as Ready;
}

/** The call that reaches the device. */
export function callOf(agenda: Agenda, making: { id: number; branch: string; half?: boolean }): DeviceCall {
  const { call } = readyFor(agenda, making);
  return making.half && call.call === 'write' ? { ...call, data: call.data.slice(0, call.data.length >> 1) } : call;
}

/** Nothing can see when `readFile` and its like close their files, so hearing of it late is the same as closing late. */
export const isPrivateClose = ({ pending, call }: Ready): boolean =>
  call.call === 'close' && pending.ask.call !== 'close';

export function withProgress(pending: Pending, branch: string, answer: Answer): Pending {
  const { trails: before = {}, ...asked } = pending;
  const trails = withAnswer(pending.ask as Request, before, branch, answer);
  const progress = progressOf(pending.ask as Request, trails);
  return progress.answer ? { ...asked, answer: progress.answer } : { ...asked, trails };
}

export function withCall(agenda: Agenda, changed: Pending): Agenda {
  return { timers: agenda.timers, calls: agenda.calls.map((call) => (call.id === changed.id ? changed : call)) };
}

export function answeredCalls(agenda: Agenda): Pending[] {
  return agenda.calls.filter((pending) => pending.answer && canHear(agenda, pending));
}

function mustPrecede(first: Timer, second: Timer): boolean {
  if (second.delay === 0) return first.delay === 0 && first.id < second.id;
  if (first.epoch > second.epoch) return false;
  // An immediate races with a timer of one millisecond.
  if (first.delay === 0) return first.due + 1 < second.due || (first.urgent && first.epoch === second.epoch);
  return first.due < second.due || (first.due === second.due && first.id < second.id);
}

/** The timers that may fire next, the likeliest first. */
export function readyTimers(agenda: Agenda): Timer[] {
  const { timers } = agenda;
  const ready = blockerOf(agenda) ? [] : timers.filter((timer) => !timers.some((other) => mustPrecede(other, timer)));
  return ready.sort((first, second) => first.due - second.due);
}

/** What `setup` and `verify` do next. They run alone: one call at a time, in order, and a timer only when idle. */
export function nextAlone(agenda: Agenda): { answered?: Pending; ready?: Ready; timer?: Timer } {
  const [answered] = answeredCalls(agenda);
  if (answered) return { answered };
  const [ready] = readyCalls(agenda);
  return ready ? { ready } : { timer: readyTimers(agenda)[0] };
}

/** Once its export has returned, a process waits for no message and no timer. */
export const hasCallsInFlight = ({ calls }: Agenda): boolean => calls.some(({ ask }) => ask.call !== 'receive');
