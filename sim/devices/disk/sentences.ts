// The disk's calls, their answers and its losses, in words.
import type { Bytes } from '../device.ts';
import { hashOf } from '../hash.ts';
import { count, isQuoted, shortPath, wordBytes, wordDuration, wordNames } from '../wording.ts';
import type { DirectoryEntry, DiskCall, Stat } from './calls.ts';
import { FLAGS, flagBits } from './flags.ts';
import { type Loss, lossesBetween } from './losses.ts';
import { PAGE } from './pages.ts';
import { type Inode, isDirectory, type Volume } from './volume.ts';

const MAX_STRETCHES = 3;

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
    case 'write': {
      const verb = call.part ? `${call.written ? 'goes on writing' : 'begins to write'}` : 'writes';
      return `${verb} ${wordBytes(call.data)} to ${subject}${call.position ? ` at ${call.position}` : ''}`;
    }
    case 'symlink':
      return `makes ${subject} a symbolic link to ${shortPath(call.target)}`;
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

function wordStat({ kind, size, mtime }: Stat, now: number): string {
  const what = { file: count(size, 'byte'), directory: 'a directory', link: 'a symbolic link', device: 'a device' };
  return `${what[kind]}, ${mtime > now ? `dated ${wordDuration(mtime - now)} ahead` : `${wordDuration(now - mtime)} old`}`;
}

export function describeValue(call: DiskCall, value: unknown, now: number): string | undefined {
  if (call.call === 'read') return wordBytes(value as Bytes);
  if (call.call === 'readlink') return shortPath(value as string);
  if (call.call === 'readdir') return wordNames((value as DirectoryEntry[]).map(([name]) => name));
  if (call.call === 'write' && call.part) return value === call.data.length ? 'done' : `${value} so far`;
  return call.call.endsWith('stat') ? wordStat(value as Stat, now) : undefined;
}

/** What is at a path. Undefined is nothing. */
export function wordInode(inode: Inode | undefined): string {
  if (!inode || isDirectory(inode)) return inode ? 'directory' : 'nothing';
  if (inode.special === 'link') return `a link to ${shortPath(inode.content)}`;
  return inode.content === '' ? 'empty' : wordBytes(inode.content);
}

/** The stretch of each page in which a file differs from what it was, with neighbours joined. */
function differences(before: Bytes, after: Bytes): string[] {
  const stretches: { from: number; to: number; what: string }[] = [];
  for (let start = 0; start < after.length; start += PAGE) {
    const end = Math.min(start + PAGE, after.length);
    let [from, to] = [start, end];
    while (from < to && before[from] === after[from]) from++;
    while (from < to && before[to - 1] === after[to - 1]) to--;
    if (from === to) continue;
    const what = /[^\0]/.test(after.slice(from, to)) ? 'older bytes' : 'zeros';
    const last = stretches.at(-1);
    if (last?.to === from && last.what === what) last.to = to;
    else stretches.push({ from, to, what });
  }
  return stretches.map(({ from, to, what }) => `${what} from ${from} to ${to}`);
}

/** What a power loss has left at a path. Bytes that are too many to quote are told by how they differ. */
export function wordRemains({ before, after }: Loss): string {
  if (!after || isDirectory(after) || after.special || isQuoted(after.content)) return wordInode(after);
  const { content } = after;
  if (!/[^\0]/.test(content)) return wordBytes(content);
  const earlier = typeof before?.content === 'string' ? before.content : '';
  if (earlier.startsWith(content)) return `the first ${content.length} of its ${earlier.length} bytes`;
  // Two old versions of one length may differ from the newest in the same places.
  const version = `${count(content.length, 'byte')} (checksum ${hashOf(content).toString(16).slice(-4)})`;
  const stretches = earlier === '' ? [] : differences(earlier, content);
  return stretches.length > 0 && stretches.length <= MAX_STRETCHES
    ? `${version}, with ${stretches.join(' and ')}`
    : version;
}

function wordLoss(loss: Loss): string {
  const { path, before, after } = loss;
  const name = shortPath(path);
  if (after === undefined) return `${name} is gone`;
  if (isDirectory(after)) return `${name} is back`;
  if (after.content === '') return `${name} is ${before ? 'left' : 'back,'} empty`;
  return `${name} is ${before ? 'left' : 'back,'} ${after.special ? 'as' : 'with'} ${wordRemains(loss)}`;
}

export function describeLosses(before: Volume, after: Volume): string {
  return lossesBetween(before, after).map(wordLoss).join('; ') || 'no file changes';
}
