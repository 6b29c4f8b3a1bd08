// What the steps of a process touch within the process, and which task each belongs to (kernel/footprint.ts). A device
// says for itself what a call touches there.

import { FILE_TIMES } from '../../devices/host/host.ts';
import { EVERYTHING, type Footprint, type Task } from '../../kernel/footprint.ts';
import { FAULT } from '../../kernel/survey.ts';
import type { AnyEvent } from '../../model/state.ts';
import type { History } from './histories.ts';
import { type Arrival, listenerOf, type Mail, withMail } from './mailbox.ts';
import { isExiting, isImmediate, type PendingCall, type Timer } from './pending.ts';
import type { Place } from './runtime/bundle.ts';
import type { Started } from './runtime/turn.ts';
import { isAlive, type ProcessSpec, type ProcessState } from './state.ts';

/** All of the program's variables, and its queues. */
const MEMORY = 'memory';
/** Whether its calls in flight can go on as they are. */
const CALLS = 'calls';
const CLOCK = 'clock';
const RESULT = 'result';

/** Above the id of any call. */
const IMMEDIATE_RANK = 2 ** 30;

const lineOf = (place: Place | undefined): string | undefined => place && `${place.file}:${place.line}`;

/** The start of `verify`, and the end of `idle()`. No call has the id 0. */
export const AT_REST: Task = { id: 0, rank: IMMEDIATE_RANK, awaitsCalm: true };

/** A call takes its turn by age. `order` tells apart the calls that one request has under way side by side. */
export const callTask = ({ id, place }: PendingCall, order = 0): Task => ({
  id,
  rank: id + order / (order + 1),
  line: lineOf(place),
});

/** An answer is heard at once. The end of work on the thread pool is a call and its answer in one. */
export const answerTask = (pending: PendingCall): Task => ({
  ...callTask(pending),
  ...(pending.ask.call !== 'compute' && { rank: 0 }),
});

/**
 * All the events that one listener gets are one task. They rank between answers and calls: channel by channel, and one at
 * a time. So a search within a bound does not try every order in which the network can deliver.
 */
export function eventTask({ listener, mail, count }: Arrival, mailbox: readonly Mail[]): Task {
  const order = 2 * mailbox.findIndex(({ channel }) => channel === mail.channel) + (count > 1 ? 2 : 1);
  return { ...callTask(listener), rank: order / (order + 1), waitsItsTurn: true };
}

/** `order` is its place among the timers that may fire. */
export const timerTask = (timer: Timer, order: number, spec: ProcessSpec): Task => ({
  id: timer.id,
  rank: isImmediate(timer) ? IMMEDIATE_RANK : IMMEDIATE_RANK + timer.due + order / (order + 1),
  isLast: !isImmediate(timer),
  awaitsCalm: !isImmediate(timer) && !isRacing(timer, spec),
  line: lineOf(timer.place),
});

/** Whether a timer may fire while calls are under way. */
const isRacing = (timer: Started, { latencyMs = Infinity }: ProcessSpec): boolean =>
  !isImmediate(timer) && timer.delay < latencyMs;

/** Any step of any actor may take away such a timer's turn (heartbeats.ts), and so conflicts with it. */
export const hasRacingTimer = ({ context, hidden }: ProcessState, spec: ProcessSpec): boolean =>
  context.timers.some((timer) => isRacing(timer, spec) && (timer.chain === undefined || !hidden.isVerifying));

/** A reaction in which the program's code has run. */
export interface Taken {
  readonly history: History;
  readonly after: ProcessState;
}

function footprintOfTurn(before: ProcessState, { history, after }: Taken, spec: ProcessSpec): Footprint {
  const { turn, last } = history;
  const { calls, timers } = after.context;
  const goesOn = isAlive(after.control.value) && !isExiting(after.context);
  // What has to wait for immediates depends on which turns there have been, and on how far each call has got.
  const hasImmediates = [...before.context.timers, ...timers].some(isImmediate);
  const drops = before.context.calls.some(({ id }) => id !== last?.input.id && !calls.some((call) => call.id === id));
  const starts = [...turn.asked, ...turn.started].map(({ id }) => id);
  const deeds = starts.length + turn.cleared.length + turn.emitted.length + turn.logged.length;
  const isQuiet = turn.isQuiet && goesOn && !hasImmediates && deeds === 0 && !turn.readsFileTime;
  const usesClock = turn.readsClock || turn.started.some((timer) => !isImmediate(timer));
  const reads = [MEMORY, CALLS, ...(usesClock ? [CLOCK] : [])];
  if (isQuiet && turn.returned === undefined) return { reads };
  return {
    reads,
    owned: hasImmediates || drops || isExiting(after.context) ? [MEMORY, CALLS] : [MEMORY],
    writes: turn.returned === undefined ? [] : [RESULT],
    reveals: turn.readsFileTime ? [FILE_TIMES] : [],
    isGlobal: turn.started.some((timer) => isRacing(timer, spec)),
    starts,
    joins: turn.joins,
  };
}

/**
 * A post conflicts with every step of the process that gets it, since that step may begin or end the listening, and the
 * event changes what the plain schedule does next. The first event for a listener begins that listener's task.
 */
function footprintOfPost({ context }: ProcessState, mail: Mail): Footprint {
  const listener = listenerOf({ ...context, mailbox: withMail(context, mail) }, mail.channel);
  if (!listener) return { updates: [CALLS] };
  const isFirst = !context.mailbox.some(({ channel }) => listenerOf(context, channel) === listener);
  return { updates: [CALLS], writes: [`events of ${listener.id}`], starts: isFirst ? [listener.id] : [] };
}

/** The steps that depend on nothing outside the process, once they are no fault and have made no survey. */
const LOCAL = [
  'process.make',
  'process.hear',
  'process.event',
  'process.choose',
  'process.draw',
  'process.fire',
  'answer',
];

export function footprintOf(before: ProcessState, event: AnyEvent, spec: ProcessSpec, taken?: Taken): Footprint {
  if (event.type === 'process.clock') return { writes: [CLOCK] };
  if (event.type === 'process.post') return footprintOfPost(before, event.mail);
  // This only renews the turns of timers, and those conflict with everything.
  if (event.type === FAULT) return {};
  if (event.type === 'process.kill' || event.type === 'process.powerLoss') return { crashes: true };
  const own = taken ? footprintOfTurn(before, taken, spec) : { reads: [CALLS] };
  // Only one draw of a run is low or high, so each process's depends on the others'. The end of a loop is not under way.
  const isEnding = before.context.calls.some(({ ask }) => ask.call === 'exit');
  const isLocal = LOCAL.includes(event.type) && (event.type !== 'answer' || before.hidden.making !== undefined);
  return isLocal && !event.fault && !event.activity && !isEnding ? own : { ...own, ...EVERYTHING };
}
