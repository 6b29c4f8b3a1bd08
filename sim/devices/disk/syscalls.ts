import type { Answer } from '../device.ts';
import { hashOf } from '../hash.ts';
import { type DirectoryEntry, type DiskCall, failureOf, type Stat } from './calls.ts';
import { canRead, canWrite, FLAGS, flagBits } from './flags.ts';
import { Errno, existing, fail, locate } from './lookup.ts';
import { create, link, mkdir, rename, rmdir, symlink, unlink } from './names.ts';
import {
  accessed,
  amended,
  changeFile,
  failSync,
  isDirectory,
  kindOf,
  swept,
  sync,
  tree,
  type Volume,
  withHandle,
} from './volume.ts';
import { unlocked, withinLimit, write } from './writes.ts';

const DIRECTORY_SIZE = 4096;
const SET_USER = 0o4000;
const SET_GROUP = 0o2000;

/** These leave every inode within reach. */
const KEEPS_ALL: readonly string[] = ['open', 'read', 'write', 'readdir'];

type Result = readonly [Volume, value?: unknown];
type CallOf<TName> = Extract<DiskCall, { call: TName }>;
type OnHandle = Exclude<Extract<DiskCall, { fd: number }>, { call: 'open' | 'write' }>;

function statOf(volume: Volume, key: string): Stat {
  const inode = volume.inodes[key];
  const names = tree(volume).filter(([, named]) => named === key).length;
  const { dev = 1, mode, uid = 0, gid = 0, atime, mtime, ctime, birthtime } = inode;
  const common = { kind: kindOf(inode), dev, ino: hashOf(key), mode, uid, gid, atime, mtime, ctime, birthtime };
  if (!isDirectory(inode)) {
    const { length } = inode.special ? new TextEncoder().encode(inode.content) : inode.content;
    return { ...common, size: length, nlink: names };
  }
  const below = inode.content.filter(([, child]) => isDirectory(volume.inodes[child])).length;
  return { ...common, size: DIRECTORY_SIZE, nlink: names && 2 + below };
}

const truncate = (volume: Volume, key: string, length: number, now: number): Volume =>
  changeFile(unlocked(volume, key, now), key, { length }, now);

function setTimes(
  volume: Volume,
  key: string,
  { mtime, atime = mtime }: CallOf<'utime' | 'futime'>,
  now: number,
): Result {
  return [amended(volume, key, now, { atime, mtime })];
}

function setOwner(
  volume: Volume,
  key: string,
  { uid = -1, gid = -1 }: CallOf<'chown' | 'fchown'>,
  now: number,
): Result {
  const inode = volume.inodes[key];
  // A file stops running as its owner, and as its group if the group may run it.
  const mode = isDirectory(inode) ? inode.mode : inode.mode & ~(SET_USER | (inode.mode & 0o010 ? SET_GROUP : 0));
  return [amended(volume, key, now, { mode, ...(uid >= 0 && { uid }), ...(gid >= 0 && { gid }) })];
}

function open(volume: Volume, name: string, call: CallOf<'open'>, now: number): Result {
  const flags = flagBits(call.flags) ?? fail('EINVAL');
  const opened = (next: Volume, inode: string): Result => [withHandle(next, name, { inode, flags, position: 0 })];
  const follows = !(flags & FLAGS.O_NOFOLLOW);
  if (flags & FLAGS.O_CREAT) {
    if (flags & FLAGS.O_DIRECTORY) fail('EINVAL');
    const at = locate(volume, call.path, follows && !(flags & FLAGS.O_EXCL) && !call.path.endsWith('/'));
    if (at.wantsDirectory) fail('EISDIR');
    if (at.key === undefined) return opened(...create(volume, at, { content: '', mode: call.mode ?? 0o666 }, now));
    if (flags & FLAGS.O_EXCL) fail('EEXIST');
  }
  const { key, inode } = existing(volume, call.path, follows || undefined);
  if (isDirectory(inode)) {
    return canWrite(flags) || flags & (FLAGS.O_CREAT | FLAGS.O_TRUNC) ? fail('EISDIR') : opened(volume, key);
  }
  if (flags & FLAGS.O_DIRECTORY) fail('ENOTDIR');
  if (inode.special === 'link') fail('ELOOP');
  return opened(flags & FLAGS.O_TRUNC && !inode.special ? truncate(volume, key, 0, now) : volume, key);
}

function onHandle(volume: Volume, name: string, call: OnHandle, now: number): Result {
  const handle = volume.handles[name] ?? fail('EBADF');
  const { inode: key, flags } = handle;
  const inode = volume.inodes[key];
  switch (call.call) {
    case 'close': {
      const next = handle.writing ? unlocked(volume, key, now) : volume;
      const { [name]: _, ...handles } = next.handles;
      return [{ ...next, handles }];
    }
    case 'read': {
      if (!canRead(flags)) fail('EBADF');
      if (isDirectory(inode)) return fail('EISDIR');
      const from = call.position ?? handle.position;
      const data = inode.content.slice(from, from + (call.length ?? Infinity));
      const next = flags & FLAGS.O_NOATIME ? volume : accessed(volume, key, now);
      const moved = { ...handle, position: from + data.length };
      return [call.position === undefined ? withHandle(next, name, moved) : next, data];
    }
    case 'ftruncate':
      withinLimit(call.length);
      return canWrite(flags) && !inode.special ? [truncate(volume, key, call.length, now)] : fail('EINVAL');
    case 'fsync':
      if (inode.special) fail('EINVAL');
      return [call.fails ? failSync(volume, key, call.fails === 'reverting') : sync(volume, key)];
    case 'fstat':
      return [volume, statOf(volume, key)];
    case 'futime':
      return setTimes(volume, key, call, now);
    case 'fchmod':
      return [amended(volume, key, now, { mode: call.mode & 0o7777 })];
    case 'fchown':
      return setOwner(volume, key, call, now);
  }
}

function onExisting(volume: Volume, call: Exclude<DiskCall, { fd: number }>, now: number): Result {
  const isOfLink = call.call === 'lstat' || call.call === 'readlink' || 'ofLink' in call;
  const { key, inode, path } = existing(volume, call.path, isOfLink ? undefined : true);
  switch (call.call) {
    case 'access':
      // The processes run as root, to whom only running a file can be denied.
      return (call.mode ?? 0) & 1 && !isDirectory(inode) && !(inode.mode & 0o111) ? fail('EACCES') : [volume];
    case 'realpath':
      return [volume, path];
    case 'readlink':
      return inode.special === 'link' ? [volume, inode.content] : fail('EINVAL');
    case 'utime':
      return setTimes(volume, key, call, now);
    case 'chown':
      return setOwner(volume, key, call, now);
    case 'chmod':
      return [amended(volume, key, now, { mode: (call.mode ?? 0) & 0o7777 })];
    case 'readdir': {
      if (!isDirectory(inode)) return fail('ENOTDIR');
      const entries = inode.content.map(([name, child]): DirectoryEntry => [name, kindOf(volume.inodes[child])]);
      return [accessed(volume, key, now), call.reversed ? entries.reverse() : entries];
    }
    default:
      return [volume, statOf(volume, key)];
  }
}

function dispatch(volume: Volume, owner: string, call: DiskCall, now: number): Result {
  if (call.call === 'open') return open(volume, `${owner} ${call.fd}`, call, now);
  if (call.call === 'write') return write(volume, `${owner} ${call.fd}`, call, now);
  if ('fd' in call) return onHandle(volume, `${owner} ${call.fd}`, call, now);
  if ('to' in call) return [(call.call === 'link' ? link : rename)(volume, call.path, call.to, now)];
  if (call.call === 'symlink') return [symlink(volume, call.path, call.target, now)];
  if (call.call === 'mkdir') return [mkdir(volume, call.path, now, call.mode)];
  if (call.call === 'rmdir') return [rmdir(volume, call.path, now)];
  if (call.call === 'unlink') return [unlink(volume, call.path, now)];
  return onExisting(volume, call, now);
}

/** One system call, with Linux's results and error codes. */
export function syscall(volume: Volume, owner: string, call: DiskCall, now: number): [Volume, Answer] {
  try {
    const [next, value] = dispatch(volume, owner, call, now);
    return [
      next === volume || KEEPS_ALL.includes(call.call) ? next : swept(next),
      value === undefined ? {} : { value },
    ];
  } catch (error) {
    if (error instanceof Errno) return [volume, { error: failureOf(call, error.code) }];
    throw error;
  }
}
