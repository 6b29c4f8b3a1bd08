// How `node:fs` reads its arguments. Like Node, it passes over an option that a function does not have.
import type { PlatformPath } from 'node:path';
import type { Bytes } from '../../../../devices/device.ts';
import { FLAGS, flagBits } from '../../../../devices/disk/flags.ts';
import { type Callable, invalidType, nodeError, type Realm } from '../../runtime/realm.ts';
import { running } from '../../runtime/running.ts';
import { unsupported } from '../../runtime/support.ts';
import { checkSignal } from '../events/module.ts';
import { CONSTANTS } from './constants.ts';

export const MAX_DESCRIPTOR = 2 ** 31 - 1;
export const MAX_UINT32 = 2 ** 32 - 1;
const MAX_COPY_MODE = 7;
const SUPPORTED_FLAGS = Object.values(FLAGS).reduce((all: number, bits) => all | bits, 0) & ~FLAGS.O_DIRECT;

export interface Options {
  readonly encoding?: BufferEncoding | 'buffer' | null;
  readonly flag?: string | number;
  readonly mode?: string | number;
  readonly flush?: boolean;
  readonly recursive?: boolean;
  readonly force?: boolean;
  readonly withFileTypes?: boolean;
  readonly bufferSize?: number;
  readonly bigint?: boolean;
  readonly throwIfNoEntry?: boolean;
  readonly signal?: AbortSignal;
}

const invalidValue = (name: string, value: unknown): Error =>
  nodeError(TypeError, 'ERR_INVALID_ARG_VALUE', `The argument '${name}' is invalid. Received ${String(value)}`);

/** For the functions that also take the name of an encoding. */
export function optionsOf(given: unknown): Options {
  if (given === undefined || given === null || typeof given === 'function') return {};
  if (typeof given !== 'string' && typeof given !== 'object')
    throw invalidType('options', 'one of type string or object', given);
  const options = (typeof given === 'string' ? { encoding: given } : given) as Options;
  const { encoding, signal } = options;
  if (encoding && encoding !== 'buffer' && !running().Buffer.isEncoding(encoding))
    throw invalidValue('encoding', encoding);
  checkSignal(signal);
  return options;
}

export function objectOf(given: unknown = {}): object {
  if (typeof given === 'object' && given !== null && !Array.isArray(given)) return given;
  throw invalidType('options', 'of type object', given);
}

export function booleanOf(name: string, given: unknown): boolean {
  if (typeof given === 'boolean') return given;
  throw invalidType(name, 'of type boolean', given);
}

/** The path as the program wrote it. */
export function spelledPath(given: unknown): string {
  let path = given instanceof URL ? running().require<Record<string, Callable>>('url').fileURLToPath(given) : given;
  if (given instanceof Uint8Array) {
    path = new TextDecoder('utf-8', { ignoreBOM: true }).decode(given);
    if ((path as string).includes('\uFFFD')) unsupported('a path that is not UTF-8');
  }
  if (typeof path !== 'string') throw invalidType('path', 'of type string or an instance of Buffer or URL', given);
  if (path.includes('\0')) throw invalidValue('path', path);
  return path;
}

/** An absolute path without `.`, `..` or slashes to spare. Most have none, and are not worth loading `path` for. */
export const resolved = (path: string): string =>
  /\/(\.|\/|$)/.test(path) ? running().require<PlatformPath>('path').resolve(path) : path;

/** A name in the encoding that the options ask for. */
export function named({ Buffer }: Realm, name: string, { encoding }: Options): string | Buffer {
  if (!encoding) return name;
  return encoding === 'buffer' ? Buffer.from(name) : Buffer.from(name).toString(encoding);
}

export function absolutePath({ cwd }: Realm, given: unknown): string {
  const path = spelledPath(given);
  return path === '' || path.startsWith('/') ? path : `${cwd.replace(/\/$/, '')}/${path}`;
}

export function flagsOf(given: unknown, fallback: string): string | number {
  const flags = (given ?? fallback) as string | number;
  const bits = typeof flags === 'number' ? integerOf('flags', flags) : flagBits(flags);
  if (bits === undefined) throw invalidValue('flags', flags);
  if (bits & ~SUPPORTED_FLAGS) unsupported(`the flag 0o${(bits & ~SUPPORTED_FLAGS).toString(8)} of fs.open`);
  return flags;
}

export function modeOf(given: unknown): number | undefined {
  if (given === undefined || given === null) return undefined;
  if (typeof given === 'string' && !/^[0-7]+$/.test(given)) throw invalidValue('mode', given);
  return integerOf('mode', typeof given === 'string' ? Number.parseInt(given, 8) : given, MAX_UINT32);
}

export function copyModeOf(given: unknown): number {
  const mode = integerOf('mode', given ?? 0, MAX_COPY_MODE);
  return mode & CONSTANTS.COPYFILE_FICLONE_FORCE ? unsupported('the mode COPYFILE_FICLONE_FORCE') : mode;
}

export function integerOf(name: string, given: unknown, greatest = Number.MAX_SAFE_INTEGER, least = 0): number {
  if (typeof given !== 'number') throw invalidType(name, 'of type number', given);
  if (Number.isInteger(given) && given >= least && given <= greatest) return given;
  throw nodeError(RangeError, 'ERR_OUT_OF_RANGE', `The value of "${name}" is out of range. Received ${given}`);
}

/** The length for a truncation. */
export const lengthOf = (given: unknown = 0): number => Math.max(integerOf('len', given, undefined, -Infinity), 0);

export function ownerOf(uid: unknown, gid: unknown): { uid: number; gid: number } {
  return { uid: integerOf('uid', uid, MAX_UINT32, -1), gid: integerOf('gid', gid, MAX_UINT32, -1) };
}

/** Undefined stands for the handle's own position, which Node takes for whatever is no whole number, even a bigint. */
export const positionOf = (given: unknown): number | undefined =>
  Number.isSafeInteger(given) && (given as number) >= 0 ? (given as number) : undefined;

/** In milliseconds. A number is in seconds, and one below 0 stands for the present. */
export function timesOf({ port }: Realm, atime: unknown, mtime: unknown): { atime: number; mtime: number } {
  function timeOf(given: unknown): number {
    if (typeof given === 'number' && given < 0 && Number.isFinite(given)) return port.now();
    const seconds = typeof given === 'number' || typeof given === 'string' ? Number(given) : Number.NaN;
    const time = given instanceof Date ? given.getTime() : seconds * 1000;
    if (!Number.isFinite(time)) throw invalidType('time', 'an instance of Date or a time in seconds', given);
    return time;
  }
  return { atime: timeOf(atime), mtime: timeOf(mtime) };
}

export function viewOf({ Buffer }: Realm, given: unknown, name = 'buffer'): Buffer {
  if (ArrayBuffer.isView(given)) return Buffer.from(given.buffer as ArrayBuffer, given.byteOffset, given.byteLength);
  throw invalidType(name, 'of type string or an instance of Buffer, TypedArray, or DataView', given);
}

export function encoded(realm: Realm, data: unknown, encoding?: Options['encoding']): Bytes {
  const bytes =
    typeof data === 'string'
      ? realm.Buffer.from(data, (encoding || 'utf8') as BufferEncoding)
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
export function spanOf(realm: Realm, buffer: unknown, rest: readonly unknown[]): { span: Buffer; position: unknown } {
  const [first] = rest;
  const fields = first as { offset?: unknown; length?: unknown; position?: unknown };
  const [offset, length, position] =
    first && typeof first === 'object' ? [fields.offset, fields.length, fields.position] : rest;
  const view = viewOf(realm, buffer);
  const from = integerOf('offset', offset ?? 0, view.length);
  const count = integerOf('length', length ?? view.length - from, view.length - from);
  return { span: view.subarray(from, from + count), position };
}
