// Calls and their answers, in words.
import type { Answer, Bytes, DeviceCall, DirectoryEntry, Stat } from './calls/calls.ts';
import { FLAGS, flagBits } from './calls/flags.ts';

const MAX_QUOTED = 48;
const MAX_NAME = 24;
const MAX_LISTED = 4;

export const count = (number: number, noun: string): string => `${number} ${noun}${number === 1 ? '' : 's'}`;

/** A hash is told by its ends. */
export function shortPath(path: string): string {
  return path.replace(/[^/]+/g, (name) =>
    name.length > MAX_NAME + 8 ? `${name.slice(0, 4)}…${name.slice(-4)}` : name,
  );
}

/** Undefined for bytes that are no text. */
export function textOf(data: Bytes): string | undefined {
  const text = new TextDecoder().decode(Uint8Array.from(data, (character) => character.charCodeAt(0)));
  return /[^\P{C}\n\r\t]|\uFFFD/u.test(text) ? undefined : text;
}

export function wordBytes(data: Bytes): string {
  const text = data.length <= MAX_QUOTED ? textOf(data) : undefined;
  if (text === undefined) return count(data.length, 'byte');
  return text.includes('"') && !/['\n\r\t]/.test(text) ? `'${text}'` : JSON.stringify(text);
}

function wordNames(names: readonly string[]): string {
  const rest = names.length > MAX_LISTED ? ` and ${names.length - MAX_LISTED} more` : '';
  return names.length === 0 ? 'nothing' : names.slice(0, MAX_LISTED).map(shortPath).join(', ') + rest;
}

function wordOpening(flags: string | number): string {
  const bits = flagBits(flags) ?? 0;
  if (bits & FLAGS.O_EXCL) return 'as a new file';
  if (bits & FLAGS.O_TRUNC) return 'to write it afresh';
  if (bits & FLAGS.O_APPEND) return 'to append';
  return ['to read', 'to write', 'to read and write'][bits & 3];
}

const VERBS: Partial<Record<DeviceCall['call'], string>> = {
  close: 'closes',
  read: 'reads',
  fsync: 'syncs',
  fstat: 'stats',
  stat: 'stats',
  lstat: 'stats',
  access: 'checks',
  realpath: 'resolves',
  readlink: 'reads the link',
  utime: 'sets the time of',
  futime: 'sets the time of',
  chmod: 'sets the mode of',
  fchmod: 'sets the mode of',
  chown: 'sets the owner of',
  fchown: 'sets the owner of',
  unlink: 'deletes',
  mkdir: 'makes the directory',
  rmdir: 'removes the directory',
  readdir: 'lists',
  get: 'gets',
  delete: 'deletes the key',
};

export function wordCall(call: DeviceCall): string {
  if (call.call === 'batch') return `writes a batch of ${wordNames(call.changes.map(({ key }) => key))}`;
  if (call.call === 'probe') return `looks for the process ${call.pid}`;
  const subject = shortPath('key' in call ? call.key : (call.path ?? ''));
  switch (call.call) {
    case 'open':
      return `opens ${subject} ${wordOpening(call.flags)}`;
    case 'write':
      return `writes ${wordBytes(call.data)} to ${subject}${call.position ? ` at ${call.position}` : ''}`;
    case 'ftruncate':
      return `truncates ${subject} to ${count(call.length, 'byte')}`;
    case 'rename':
      return `renames ${subject} to ${shortPath(call.to)}`;
    case 'link':
      return `links ${subject} as ${shortPath(call.to)}`;
    case 'put':
      return `puts ${wordBytes(call.data)} at ${subject}`;
    case 'range':
      return `lists the keys ${call.to === undefined ? `${subject}*` : `from ${subject} to ${shortPath(call.to)}`}`;
    default:
      return `${VERBS[call.call]} ${subject}`;
  }
}

/** Undefined for a plain success. */
export function wordAnswer({ call }: DeviceCall, { value, error }: Answer): string | undefined {
  if (error) return error.code;
  if (call === 'read' || call === 'get') return value === undefined ? 'nothing' : wordBytes(value as Bytes);
  if (call === 'readdir' || call === 'range') return wordNames((value as DirectoryEntry[]).map(([name]) => name));
  if (!call.endsWith('stat')) return undefined;
  return (value as Stat).directory ? 'a directory' : count((value as Stat).size, 'byte');
}
