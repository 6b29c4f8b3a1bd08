import type { Code, Exports } from './bundle.ts';
import type { Chance } from './chance.ts';
import type { Life } from './life.ts';
import type { Loop } from './loop.ts';
import type { Port } from './port.ts';
import type { Changes } from './shared.ts';
import type { Launch } from './turn.ts';

// biome-ignore lint/suspicious/noExplicitAny: a program may pass anything, and each function checks what it is given
export type Callable = (...values: any[]) => unknown;

/** What the parts of one instance's Node are made from. */
export interface Realm {
  readonly code: Code;
  readonly launch: Launch;
  readonly loop: Loop;
  readonly port: Port;
  readonly life: Life;
  readonly chance: Chance;
  readonly Promise: PromiseConstructor;
  readonly Buffer: BufferConstructor;
  /** What it has changed of the objects that all instances share. */
  readonly changes: Changes;
  /** Its `globalThis`. */
  readonly globals: Exports;
  cwd: string;
  /** This instance's copy of one of Node's modules. */
  require<TExports = Exports>(name: string): TExports;
  /** `module.createRequire`. */
  requireAt(place: unknown): (specifier: string) => unknown;
}

export function nodeError(Class: ErrorConstructor, code: string, message: string): Error {
  return Object.assign(new Class(message), { code });
}

export function invalidType(name: string, expected: string, value: unknown): Error {
  const received = value === undefined || value === null ? value : `type ${typeof value}`;
  return nodeError(
    TypeError,
    'ERR_INVALID_ARG_TYPE',
    `The "${name}" argument must be ${expected}. Received ${received}`,
  );
}

export function callbackOf(value: unknown): Callable {
  if (typeof value !== 'function') throw invalidType('callback', 'of type function', value);
  return value as Callable;
}

export function abortError({ reason }: AbortSignal): Error {
  return Object.assign(new Error('The operation was aborted', { cause: reason }), {
    name: 'AbortError',
    code: 'ABORT_ERR',
  });
}

export const PROMISIFY = Symbol.for('nodejs.util.promisify.custom');

/** The named exports that `source` has. */
export function pick(source: object | undefined, names: string): Exports {
  const all = (source ?? {}) as Exports;
  return Object.fromEntries(names.split(/\s+/).flatMap((name) => (name in all ? [[name, all[name]]] : [])));
}
