// How `node:fs` reads its arguments.
import type { Bytes } from '../../../../devices/device.ts';
import { flagBits } from '../../../../devices/disk/flags.ts';
import { invalidType, nodeError, type Realm } from '../../runtime/realm.ts';

export interface Options {
  readonly encoding?: BufferEncoding | 'buffer' | null;
  readonly flag?: string | number;
  readonly mode?: string | number;
  readonly flush?: boolean;
  readonly recursive?: boolean;
  readonly force?: boolean;
  readonly withFileTypes?: boolean;
  readonly bigint?: boolean;
  readonly throwIfNoEntry?: boolean;
  readonly signal?: AbortSignal;
}

const invalidValue = (name: string, value: unknown): Error =>
  nodeError(TypeError, 'ERR_INVALID_ARG_VALUE', `The argument '${name}' is invalid. Received ${String(value)}`);

export function optionsOf(given: unknown): Options {
  if (typeof given === 'string') return { encoding: given as BufferEncoding };
  if (given === undefined || given === null || typeof given === 'object') return given ?? {};
  throw invalidType('options', 'one of type string or object', given);
}

/** The path as the program wrote it. */
export function spelledPath(given: unknown): string {
  if (given instanceof URL) return decodeURIComponent(given.pathname);
  const path = given instanceof Uint8Array ? new TextDecoder().decode(given) : given;
  if (typeof path !== 'string') throw invalidType('path', 'of type string or an instance of Buffer or URL', given);
  if (path.includes('\0')) throw invalidValue('path', path);
  return path;
}

export function absolutePath({ cwd }: Realm, given: unknown): string {
  const path = spelledPath(given);
  return path === '' || path.startsWith('/') ? path : `${cwd.replace(/\/$/, '')}/${path}`;
}

export function flagsOf(given: unknown, fallback: string): string | number {
  const flags = (given ?? fallback) as string | number;
  if (flagBits(flags) === undefined) throw invalidValue('flags', flags);
  return flags;
}

export function modeOf(given: unknown): number | undefined {
  if (given === undefined || given === null) return undefined;
  return integerOf('mode', typeof given === 'string' ? Number.parseInt(given, 8) : given);
}

export function integerOf(name: string, given: unknown, greatest = Number.MAX_SAFE_INTEGER): number {
  if (typeof given !== 'number') throw invalidType(name, 'of type number', given);
  if (Number.isInteger(given) && given >= 0 && given <= greatest) return given;
  throw nodeError(RangeError, 'ERR_OUT_OF_RANGE', `The value of "${name}" is out of range. Received ${given}`);
}

/** Undefined stands for the handle's own position. */
export function positionOf(given: unknown): number | undefined {
  const position = typeof given === 'bigint' ? Number(given) : given;
  return typeof position === 'number' && position >= 0 ? integerOf('position', position) : undefined;
}

/** In milliseconds. A number is in seconds. */
export function timeOf(given: unknown): number {
  const time = given instanceof Date ? given.getTime() : Number(given ?? Number.NaN) * 1000;
  if (!Number.isFinite(time)) throw invalidType('time', 'an instance of Date or a time in seconds', given);
  return time;
}

export function viewOf({ Buffer }: Realm, given: unknown, name = 'buffer'): Buffer {
  if (ArrayBuffer.isView(given)) return Buffer.from(given.buffer as ArrayBuffer, given.byteOffset, given.byteLength);
  throw invalidType(name, 'of type string or an instance of Buffer, TypedArray, or DataView', given);
}

export function encoded(realm: Realm, data: unknown, encoding?: Options['encoding']): Bytes {
  const bytes =
    typeof data === 'string'
      ? realm.Buffer.from(data, (encoding ?? 'utf8') as BufferEncoding)
      : viewOf(realm, data, 'data');
  return bytes.toString('latin1');
}

export function decoded({ Buffer }: Realm, data: Bytes, encoding?: Options['encoding']): Buffer | string {
  // Not from Node's pool, which holds the bytes of other processes.
  const bytes = Buffer.alloc(data.length);
  bytes.write(data, 'latin1');
  return encoding && encoding !== 'buffer' ? bytes.toString(encoding) : bytes;
}

/** The part of a buffer that `read` or `write` names, by options or by three arguments. */
export function spanOf(realm: Realm, buffer: unknown, rest: readonly unknown[]): { span: Buffer; position?: number } {
  const [first] = rest;
  const named = first as { offset?: unknown; length?: unknown; position?: unknown };
  const [offset, length, position] =
    first && typeof first === 'object' ? [named.offset, named.length, named.position] : rest;
  const view = viewOf(realm, buffer);
  const from = integerOf('offset', offset ?? 0, view.length);
  const count = integerOf('length', length ?? view.length - from, view.length - from);
  return { span: view.subarray(from, from + count), position: positionOf(position) };
}
