// The protocol between a running instance of a program and its scheduler. All of it is plain data.

import type { Answer } from '../../../devices/device.ts';
import type { Request } from '../../../devices/registry.ts';
import type { Place } from './bundle.ts';
import type { Packed } from './packing.ts';

export type Ask =
  | Request
  /** `compute` is work on Node's thread pool, which may end at any time. */
  | { readonly call: 'receive' | 'compute' }
  /** Answered with an index. */
  | { readonly call: 'choose'; readonly options: readonly unknown[] };

export interface Asked {
  readonly id: number;
  readonly ask: Ask;
  /** A `Sync` call: the process does nothing else until it is answered. */
  readonly blocking: boolean;
  readonly place?: Place;
}

export interface Started {
  readonly id: number;
  /** 0 for an immediate. */
  readonly delay: number;
  readonly place?: Place;
}

export type Emitted =
  | { readonly to: readonly string[]; readonly message: Packed }
  | { readonly signal: string; readonly value: number | string };

export interface Crash {
  readonly message: string;
  readonly place?: Place;
}

/** All that a process did between one input and the next. */
export interface Turn {
  readonly asked: Asked[];
  readonly started: Started[];
  /** Timers of earlier turns that will not fire. */
  readonly cleared: number[];
  readonly emitted: Emitted[];
  readsClock: boolean;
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
  /** For `verify`. */
  readonly results?: Readonly<Record<string, { readonly status: string; readonly value?: Packed }>>;
}
