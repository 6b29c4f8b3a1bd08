// What a process is busy with, as it tells a survey of the whole system (kernel/survey.ts), and what follows from such a
// survey: whether the system is at rest, and whether the processes that wait for servers may start.
import { type Activity, FIRST_OWN_FLAG, NOT_RECEIVING, UNDER_WAY } from '../../kernel/survey.ts';
import { readyTimers, receiverOf, type Timer } from './pending.ts';
import { isWait } from './runtime/turn.ts';
import { DEFAULT_REPEATS, isAlive, type ProcessSpec, type ProcessState } from './state.ts';

/** A timer that does not repeat has yet to fire, or a process has yet to exit or start again. */
const DUE = FIRST_OWN_FLAG;
/** A timer has not had the turns that it is owed. */
const OWED = DUE << 1;
/** A process waits for `idle()`. */
const IDLE = DUE << 2;
/** The export of a process that is no server is still running. */
const PENDING = DUE << 3;
/** Such an export has neither returned nor been killed. */
const UNFINISHED = DUE << 4;
/** A process waits for the servers to start. */
const UNSTARTED = DUE << 5;
/** A server has things left to do. */
const STARTING = DUE << 6;
/** This run has had its one low or high random draw. */
const EXTREME = DUE << 7;

const has = ({ flags }: Activity, wanted: number): boolean => (flags & wanted) !== 0;

export const isUnderWay = (all: Activity): boolean => has(all, UNDER_WAY);
/** Whether anything is left to happen but the turns of repeating timers. */
export const isBusy = (all: Activity): boolean => has(all, UNDER_WAY | DUE);
/** Whether an export is running that only the passing of time can bring further, once the system is not busy. */
export const awaitsTime = (all: Activity): boolean => has(all, PENDING) && !has(all, IDLE);
export const isAtRest = (all: Activity): boolean => !isBusy(all) && !has(all, OWED | UNSTARTED);
export const mayVerify = (all: Activity): boolean => isAtRest(all) && !has(all, UNFINISHED | IDLE);
export const serversAreReady = (all: Activity): boolean => !has(all, STARTING);
export const clientsMayStart = (all: Activity): boolean => has(all, UNSTARTED) && serversAreReady(all);
export const hasDrawnExtreme = (all: Activity): boolean => has(all, EXTREME);

/** Whether a timer keeps the system from rest. */
export function isOwed({ hidden }: ProcessState, spec: ProcessSpec, { chain }: Timer): boolean {
  if (chain === undefined) return true;
  return !hidden.isVerifying && (hidden.turns?.[chain]?.had ?? 0) < (spec.repeats ?? DEFAULT_REPEATS);
}

function activityWhileAlive(state: ProcessState, spec: ProcessSpec): Activity {
  const { context, hidden } = state;
  const asks = context.calls.map(({ ask }) => ask.call);
  const owed = context.timers.filter((timer) => isOwed(state, spec, timer));
  const hasReturned = state.control.value === 'finishing';
  let flags = 0;
  if (asks.some((call) => !isWait(call) && call !== 'exit') || owed.some(({ delay }) => delay === 0))
    flags |= UNDER_WAY;
  if (context.mailbox.length > 0) flags |= UNDER_WAY;
  if (asks.includes('exit') || owed.some(({ chain }) => chain === undefined)) flags |= DUE;
  if (owed.length > 0) flags |= OWED;
  if (asks.includes('idle') && !spec.isFormat1) flags |= IDLE;
  if (!spec.server && (!hasReturned || spec.isFormat1)) flags |= PENDING | UNFINISHED;
  // A server that has returned or listens is ready, whatever timers it has. Any other may be sleeping on its way there.
  const sleeps = !hasReturned && owed.length > 0 && !asks.some(isWait);
  if (spec.server && (flags & UNDER_WAY || sleeps)) flags |= STARTING;
  const [next] = readyTimers(context).filter(({ chain }) => chain === undefined || !hidden.isVerifying);
  return next ? { flags, due: next.due } : { flags };
}

function flagsOutsideLife({ control }: ProcessState, { server, awaits }: ProcessSpec): number {
  switch (control.value) {
    case 'unstarted':
      return server ? STARTING : awaits ? 0 : UNSTARTED;
    case 'down':
      return DUE | (server ? STARTING : 0);
    case 'stuck':
    case 'truncated':
      return UNFINISHED;
    default:
      return 0;
  }
}

export function activityOf(state: ProcessState, spec: ProcessSpec): Activity {
  const own = isAlive(state.control.value) ? activityWhileAlive(state, spec) : { flags: flagsOutsideLife(state, spec) };
  const others = (receiverOf(state.context) ? 0 : NOT_RECEIVING) | (state.hidden.drewExtreme ? EXTREME : 0);
  return { ...own, flags: own.flags | others };
}
