import type { Failure } from '../../../../devices/device.ts';
import type { DirectoryEntry } from '../../../../devices/disk/calls.ts';
import type { Request } from '../../../../devices/registry.ts';
import type { Realm } from '../../runtime/realm.ts';
import { integerOf, MAX_DESCRIPTOR, type Options } from './arguments.ts';
import { type CarriedFiles, STANDARD_PATHS } from './carried.ts';
import type { EntryClasses } from './entries.ts';

/** Work for the thread pool that the disk has no part in. */
export const NO_CALL: Request = { call: 'sequence', calls: [] };

/** A directory that `opendir` has opened. */
export interface Opened {
  /** As the program spelled it. */
  readonly path: string;
  readonly options: Options;
  readonly batchSize: number;
  /** What it held when it was opened. */
  readonly entries: readonly DirectoryEntry[];
}

/** One use of a function of `node:fs`, in whichever of its three forms. */
export interface Operation {
  readonly request: Request;
  /** Makes the program's result of the request's value. */
  finish?(value: never): unknown;
  /** Whether this failure is to give `undefined`. */
  forgives?(failure: Failure): boolean;
  /** Runs first, whatever the answer. */
  settle?(failure: Failure | undefined): void;
  /** The name of the result and the buffer, for the functions that hand both back. */
  readonly echo?: { readonly count: string; readonly name: string; readonly buffer: unknown };
  /** What its errors name in the place of the call that failed. */
  readonly syscall?: string;
  /** Whether even its callback form is synchronous. */
  readonly blocks?: boolean;
  /** Whether its answer changes an object that the program holds, such as the buffer of a read. */
  readonly changesObjects?: boolean;
  readonly signal?: AbortSignal;
  /** Whether what it writes is still as it was. Weft copies it at once, and Node at some time before it answers. */
  isIntact?(): boolean;
}

export type Form = 'sync' | 'callback' | 'promise';

/** From a function's arguments, without its callback. */
export type Operations = Record<string, (form: Form, ...values: unknown[]) => Operation>;

/** Node's own take up the first few. */
const FIRST_DESCRIPTOR = 20;

/** A process's open descriptors, with the path at which each was opened. As in Linux, a closed one is used again. */
export class Descriptors {
  readonly #paths: Map<number, string> = new Map(STANDARD_PATHS.entries());

  take(path: string): number {
    let fd = FIRST_DESCRIPTOR;
    while (this.#paths.has(fd)) fd++;
    this.#paths.set(fd, path);
    return fd;
  }

  free(fd: number): void {
    this.#paths.delete(fd);
  }

  of(given: unknown): { fd: number; path: string } {
    const fd = integerOf('fd', given, MAX_DESCRIPTOR);
    return { fd, path: this.#paths.get(fd) ?? `descriptor ${fd}` };
  }
}

export interface Files extends EntryClasses {
  readonly Dir: new (opened: Opened) => object;
  readonly carried: CarriedFiles;
  readonly realm: Realm;
  readonly descriptors: Descriptors;
}
