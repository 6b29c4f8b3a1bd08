// The disk's calls, their answers and its losses, in words.
import type { Bytes } from '../device.ts';
import { count, shortPath, wordBytes, wordNames } from '../wording.ts';
import type { DirectoryEntry, DiskCall, Stat } from './calls.ts';
import { FLAGS, flagBits } from './flags.ts';
import { type Loss, lossesBetween } from './losses.ts';
import type { Volume } from './volume.ts';

function wordOpening(flags: string | number): string {
  const bits = flagBits(flags) ?? 0;
  if (bits & FLAGS.O_EXCL) return 'as a new file';
  if (bits & FLAGS.O_TRUNC) return 'to write it afresh';
  if (bits & FLAGS.O_APPEND) return 'to append';
  return ['to read', 'to write', 'to read and write'][bits & 3];
}

const VERBS: Partial<Record<DiskCall['call'], string>> = {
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
};

export function describeCall(call: DiskCall): string {
  const subject = shortPath(call.path ?? '');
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
    default:
      return `${VERBS[call.call]} ${subject}`;
  }
}

export function describeValue({ call }: DiskCall, value: unknown): string | undefined {
  if (call === 'read') return wordBytes(value as Bytes);
  if (call === 'readdir') return wordNames((value as DirectoryEntry[]).map(([name]) => name));
  if (!call.endsWith('stat')) return undefined;
  return (value as Stat).directory ? 'a directory' : count((value as Stat).size, 'byte');
}

function wordLoss({ path, before, after }: Loss): string {
  const name = shortPath(path);
  if (after === undefined) return `${name} is gone`;
  if (before === undefined || after === null) return `${name} is back`;
  return after === '' ? `${name} is left empty` : `${name} is left with ${wordBytes(after)}`;
}

export function describeLosses(before: Volume, after: Volume): string {
  return lossesBetween(before, after).map(wordLoss).join('; ') || 'no file changes';
}
