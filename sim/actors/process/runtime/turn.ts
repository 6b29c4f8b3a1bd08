// The protocol between a running instance of a program and its scheduler. All of it is plain data.

import type { Answer } from '../../../devices/device.ts';
import type { Request } from '../../../devices/registry.ts';
import type { Place } from './bundle.ts';
import type { Packed } from './packing.ts';

/** A random draw: of a whole number below `range`, of a fraction that may have `extremes`, or else of a token. */
export interface Draw {
  readonly call: 'draw';
  readonly range?: number;
  readonly extremes?: true;
}

/** How a fraction or a token falls. With neither field, it is the next of the process's fixed numbers. */
export interface Drawn {
  readonly value?: 'low' | 'high';
  readonly seed?: number;
}

export type Ask =
  | Request
  | Draw
  /** Work on Node's thread pool, which may end at any time. */
  | { readonly call: 'compute' }
  /** A pause between two readings of the clock. */
  | { readonly call: 'readClock' }
  /** Only unreferenced timers are left. The answer ends the loop. */
  | { readonly call: 'exit' }
  | { readonly call: 'receive' | 'idle' }
  /** Answered with each event of a channel, until it is cancelled. */
  | { readonly call: 'events'; readonly channel: string }
  /** Answered with an index. */
  | { readonly call: 'choose'; readonly options: readonly unknown[] };

/** Whether it only waits for something to come, as a handle does. It keeps a process alive, but is not under way. */
export const isWait = (call: string): boolean => call === 'receive' || call === 'idle' || call === 'events';

/** Where in Node's event loop code runs. `start` is outside the loop: the main module, and `beforeExit`. */
export type LoopPhase = 'start' | 'timers' | 'poll' | 'check';

export interface Asked {
  readonly id: number;
  readonly ask: Ask;
  /** A `Sync` call: the process does nothing else until it is answered. */
  readonly blocking: boolean;
  readonly place?: Place;
}

export interface Started {
  readonly id: number;
  /** 0 for the immediates of one check phase. */
  readonly delay: number;
  /** The moment at which it was set. Any time may pass between two moments, and none within one. */
  readonly setAt: number;
  /** Set if it repeats. The same for each of its turns. */
  readonly chain?: number;
  readonly place?: Place;
}

export type Emitted =
  /** A call that takes effect within the step, and whose answer nobody waits for. */
  | { readonly told: Request }
  | { readonly to: readonly string[]; readonly message: Packed }
  | { readonly signal: string; readonly value: number | string };

export interface Crash {
  readonly message: string;
  readonly place?: Place;
}

/** All that a process did between one input and the next. */
export interface Turn {
  /** The callback of the loop that it is part of, and the last id that was given out before that began. */
  task: { readonly phase: LoopPhase; readonly afterId: number };
  readonly asked: Asked[];
  readonly started: Started[];
  /** Timers and handles of earlier turns that it has stopped waiting for. */
  readonly cleared: number[];
  readonly emitted: Emitted[];
  readonly logged: string[];
  /** Where the user's own code ran. */
  ran?: readonly Place[];
  /** If nothing is under way, the `await`s that have yet to end, the innermost first. */
  awaiting?: readonly Place[];
  readsClock: boolean;
  /** See quiet.ts. */
  isQuiet?: boolean;
  joins?: readonly number[];
  /** The earlier inputs that a `Promise.all` or its like has waited for, which the turn has ended before it asked for anything. */
  gathered?: readonly number[];
  readsFileTime?: boolean;
  returned?: Packed;
  crash?: Crash;
  exited?: boolean;
}

/** The answer to a call, or without one, the firing of a timer. */
export interface Input {
  readonly id: number;
  readonly answer?: Answer;
  readonly now: number;
}

/** What tells one process from another that runs the same code. */
export interface Launch {
  readonly id: string;
  readonly entry: string;
  readonly params: unknown;
  /** 0, then one more for each restart. */
  readonly life: number;
  readonly pid: number;
  readonly now: number;
  readonly isServer?: boolean;
  readonly isTab?: boolean;
  /** The same for the processes of one host, and for no others. */
  readonly host?: string;
  /** No other process is on its host. */
  readonly isAlone?: boolean;
  /** Whether it pauses for random draws and between readings of the clock. `setup` and `verify` have one way to go. */
  readonly pauses: boolean;
  /** It replays a scenario of format 1, whose steps follow a simpler event loop: see model/format-1.ts. */
  readonly isFormat1?: boolean;
  /** For `verify`. */
  readonly results?: Readonly<Record<string, { readonly status: string; readonly value?: Packed }>>;
}
