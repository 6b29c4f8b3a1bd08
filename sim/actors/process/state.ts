import type { CallFault } from '../../devices/device.ts';
import type { Control, Local } from '../../kernel/behaviour.ts';
import type { Activity, FAULT } from '../../kernel/survey.ts';
import type { Mail } from './mailbox.ts';
import type { PendingOperations } from './pending.ts';
import type { Bundle, Place } from './runtime/bundle.ts';
import type { Packed } from './runtime/packing.ts';
import type { Crash, Launch, Turn } from './runtime/turn.ts';

/**
 * - `unstarted`: it waits for the servers to start or, as `verify`, for rest.
 * - `finishing`: its export has returned, and it has not exited.
 * - `stuck`: it has exited for want of anything to wait for, with its export still pending.
 * - `down`: killed, and bound to start again.
 * - `truncated`: it has reached a bound, and is followed no further.
 */
export const PHASES = [
  'unstarted',
  'running',
  'finishing',
  'down',
  'returned',
  'killed',
  'failed',
  'stuck',
  'truncated',
] as const;
export type Phase = (typeof PHASES)[number];

export const isAlive = (phase: Phase): boolean => phase === 'running' || phase === 'finishing';
export const isOver = (phase: Phase): boolean => phase === 'returned' || phase === 'killed' || phase === 'failed';

export interface ProcessContext extends PendingOperations {
  readonly now: number;
  readonly restarts: number;
  /** What its export returned. */
  readonly value?: unknown;
  readonly error?: Crash;
  /** Of its last turn. They follow from its history, so they tell no two states apart. */
  readonly ran?: Turn['ran'];
  readonly awaiting?: Turn['awaiting'];
}

/** A call on a device that is about to be made. With `late`, the process does not hear at once. */
export interface Making {
  readonly id: number;
  readonly branch: string;
  readonly late?: boolean;
  readonly fault?: CallFault;
}

/** How often a repeating timer has fired. */
export interface Turns {
  /** Of those that it is owed since the last fault. */
  readonly had: number;
  /** Ahead of other work. */
  readonly overtaking: number;
  /** When it was due first, and an export had nothing else to wait for. */
  readonly awaited: number;
}

export interface Hidden {
  readonly history?: number;
  readonly returned?: Packed;
  /** By chain. */
  readonly turns?: Readonly<Record<number, Turns>>;
  readonly drewExtreme?: true;
  /** `verify` has started, so no fault strikes and no timer repeats. */
  readonly isVerifying?: true;
  /** Of `verify`: its calls in flight are made in any order, and not the oldest first. */
  readonly isRacing?: boolean;
  // These two are set only within a step.
  readonly making?: Making;
  readonly results?: Launch['results'];
}

/** A process's `code`. No two are the same object, since each process has its own id, pid and random numbers. */
export interface ProcessCode {
  readonly bundle: Bundle;
  readonly entry: string;
}

export interface ProcessControl extends Control {
  readonly value: Phase;
}

export interface ProcessState extends Local<ProcessControl> {
  readonly context: ProcessContext;
  readonly hidden: Hidden;
}

export type ProcessEvent =
  | ({ type: 'process.make' } & Making)
  | { type: 'process.hear'; id: number }
  | { type: 'process.post'; mail: Mail }
  /** `id` is of the listener, and the others are those of an `Arrival`. */
  | { type: 'process.event'; id: number; index: number; count: number }
  | { type: 'process.draw'; value?: number | 'low' | 'high'; seed?: number; activity?: Activity }
  // A step that depends on the whole system comes a second time, with the result of a survey.
  | { type: 'process.fire'; id: number; activity?: Activity }
  | { type: 'process.start' | 'process.idle' | 'process.begin'; activity?: Activity }
  | { type: 'process.choose'; id: number; index: number }
  | { type: 'process.kill' | 'process.powerLoss' | 'process.restart' | 'process.report' }
  | { type: 'process.boot' | 'process.clock'; now: number }
  | { type: 'process.result'; id: string; result: NonNullable<Launch['results']>[string] }
  | { type: 'process.launch' | 'process.exit' | 'process.race' }
  // These are announced to all.
  | { type: 'process.open' | 'process.rest' | 'process.verifying' | typeof FAULT };

export const UNCAUGHT_SIGNAL = 'uncaught-error';
/** Carries a line that a process has logged. */
export const LOG_SIGNAL = 'log';
export const UNVERIFIED_SIGNAL = 'verify-failed';

export const STUCK = 'exits with its export still pending, as nothing is left that keeps it alive';

const spellPlace = ({ file, line, inside }: Place): string =>
  `${file}:${line}${inside ? `, in ${spellPlace(inside)}` : ''}`;

export const wordPlace = (place: Place | undefined): string => (place ? ` (${spellPlace(place)})` : '');

/** The place goes on the first line, which reports use as a summary. */
export function wordCrash(id: string, { message, place }: Crash): string {
  const [first, ...rest] = message.trim().split(/\n+/);
  // Node's assertions put what they compared on the second line.
  const summary = first.endsWith(':') && rest.length === 1 ? `${first} ${rest.pop()}` : first;
  return [`${id} throws: ${summary}${wordPlace(place)}`, ...rest].join('\n');
}

export interface ProcessOptions {
  /** Handed to the export. */
  params?: unknown;
  /** Whether it starts again, from the top of its export, after a kill or a power loss. */
  restart?: boolean;
  /** It starts before the others, need not return, and may wait for ever. */
  server?: boolean;
  /** It has the globals of a browser tab. */
  tab?: boolean;
  /** How often a repeating timer may overtake other work, and how many turns it has before rest. */
  repeats?: number;
  /** A timer of at least this long fires only when no call or message is under way. */
  latencyMs?: number;
  /** The names of the budgets for these faults. Without one, the fault does not happen. */
  kills?: string;
  ioErrors?: string;
  shortWrites?: string;
  /** The ids of its devices, which default to these names. */
  disk?: string;
  store?: string;
  connections?: string;
  bounds?: Partial<Bounds>;
}

/** A process that passes one of these is followed no further, and the verdict cannot be `holds`. */
export interface Bounds {
  /** The calls that may be answered between the launch of a process and its end. */
  calls: number;
  /** The timers that may fire in that time. */
  timers: number;
}

export const DEFAULT_BOUNDS: Bounds = { calls: 500, timers: 25 };
export const DEFAULT_REPEATS = 2;
/** `verify` branches little, so it can be followed much further. */
const VERIFY_FACTOR = 20;

export const boundOf = ({ bounds, awaits }: ProcessSpec, name: keyof Bounds): number =>
  (bounds?.[name] ?? DEFAULT_BOUNDS[name]) * (awaits ? VERIFY_FACTOR : 1);

/** The id of the actor that holds a device for this process. The option that changes it is named as the default id. */
export const actorFor = (options: ProcessOptions, { actor }: { actor: string }): string =>
  (options as Record<string, string | undefined>)[actor] ?? actor;

/** All that tells one process from another. */
export interface ProcessSpec extends ProcessOptions {
  readonly entry: string;
  /** Makes it `verify`: it starts at rest, and gets the results of these. */
  readonly awaits?: readonly string[];
  /** See model/format-1.ts. */
  readonly isFormat1?: boolean;
  /** The kinds of step that this search leaves out (variations.ts). */
  readonly skips?: readonly string[];
  /** Whether a property watches for its errors. If none does, they show as a deadlock. */
  readonly watched: boolean;
  /** No other process is on its host. */
  readonly isAlone?: boolean;
  readonly liveInstances?: number;
}
