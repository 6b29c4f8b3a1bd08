import type { Failure } from '../../../../devices/device.ts';
import type { Request } from '../../../../devices/registry.ts';
import type { Realm } from '../../runtime/realm.ts';
import { integerOf } from './arguments.ts';
import type { entryClasses } from './entries.ts';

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
  readonly #paths: Map<number, string> = new Map();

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
    const fd = integerOf('fd', given, 2 ** 31 - 1);
    return { fd, path: this.#paths.get(fd) ?? `descriptor ${fd}` };
  }
}

export interface Files extends ReturnType<typeof entryClasses> {
  readonly realm: Realm;
  readonly descriptors: Descriptors;
}
