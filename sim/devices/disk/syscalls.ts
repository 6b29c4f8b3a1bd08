import type { Answer } from '../device.ts';
import { hashOf } from '../hash.ts';
import { type DirectoryEntry, type DiskCall, failureOf, type Stat } from './calls.ts';
import { canRead, canWrite, FLAGS, flagBits } from './flags.ts';
import { Errno, existing, fail, locate } from './lookup.ts';
import { create, link, mkdir, rename, rmdir, unlink } from './names.ts';
import { amended, changeFile, type Handle, isDirectory, swept, sync, tree, type Volume } from './volume.ts';

const DIRECTORY_SIZE = 4096;
/** Every version of every file is kept for as long as the search lasts. */
const MAX_FILE_BYTES = 2 ** 26;

type Result = readonly [Volume, value?: unknown];
type OnHandle = Exclude<Extract<DiskCall, { fd: number }>, { call: 'open' }>;

const withHandle = (volume: Volume, name: string, handle: Handle): Volume => ({
  ...volume,
  handles: { ...volume.handles, [name]: handle },
});

function statOf(volume: Volume, key: string): Stat {
  const inode = volume.inodes[key];
  const names = tree(volume).filter(([, named]) => named === key).length;
  const { mode, mtime, ctime, birthtime } = inode;
  const common = { ino: hashOf(key), mode, mtime, ctime, birthtime };
  if (!isDirectory(inode)) return { ...common, directory: false, size: inode.content.length, nlink: names };
  const below = inode.content.filter(([, child]) => isDirectory(volume.inodes[child])).length;
  return { ...common, directory: true, size: DIRECTORY_SIZE, nlink: names && 2 + below };
}

function withinLimit(length: number): void {
  if (length > MAX_FILE_BYTES) throw new Error(`A file of ${length} bytes is over the limit of ${MAX_FILE_BYTES}.`);
}

function open(volume: Volume, name: string, call: Extract<DiskCall, { call: 'open' }>, now: number): Result {
  const flags = flagBits(call.flags) ?? fail('EINVAL');
  const opened = (next: Volume, inode: string): Result => [withHandle(next, name, { inode, flags, position: 0 })];
  if (flags & FLAGS.O_CREAT) {
    const at = locate(volume, call.path);
    if (at.wantsDirectory) fail('EISDIR');
    if (at.key === undefined) return opened(...create(volume, at, '', call.mode ?? 0o666, now));
    if (flags & FLAGS.O_EXCL) fail('EEXIST');
  }
  const { key, inode } = existing(volume, call.path);
  if (isDirectory(inode)) {
    return canWrite(flags) || flags & (FLAGS.O_CREAT | FLAGS.O_TRUNC) ? fail('EISDIR') : opened(volume, key);
  }
  if (flags & FLAGS.O_DIRECTORY) fail('ENOTDIR');
  return opened(flags & FLAGS.O_TRUNC ? changeFile(volume, key, { length: 0 }, now) : volume, key);
}

function onHandle(volume: Volume, name: string, call: OnHandle, now: number): Result {
  const handle = volume.handles[name] ?? fail('EBADF');
  const { inode: key, flags } = handle;
  const inode = volume.inodes[key];
  const movedTo = (next: Volume, position: number): Volume =>
    'position' in call && call.position !== undefined ? next : withHandle(next, name, { ...handle, position });
  switch (call.call) {
    case 'close': {
      const { [name]: _, ...handles } = volume.handles;
      return [{ ...volume, handles }];
    }
    case 'read': {
      if (!canRead(flags)) fail('EBADF');
      if (isDirectory(inode)) return fail('EISDIR');
      const from = call.position ?? handle.position;
      const data = inode.content.slice(from, from + (call.length ?? Infinity));
      return [movedTo(volume, from + data.length), data];
    }
    case 'write': {
      const { data } = call;
      if (!canWrite(flags)) fail('EBADF');
      if (data === '') return [volume, 0];
      // On Linux, a handle that appends does so whatever position is asked for.
      const position = flags & FLAGS.O_APPEND ? inode.content.length : (call.position ?? handle.position);
      withinLimit(position + data.length);
      const written = movedTo(changeFile(volume, key, { position, data }, now), position + data.length);
      return [flags & FLAGS.O_DSYNC ? sync(written, key) : written, data.length];
    }
    case 'ftruncate':
      withinLimit(call.length);
      return canWrite(flags) ? [changeFile(volume, key, { length: call.length }, now)] : fail('EINVAL');
    case 'fsync':
      return [sync(volume, key)];
    case 'fstat':
      return [volume, statOf(volume, key)];
    case 'futime':
      return [amended(volume, key, now, { mtime: call.mtime })];
    case 'fchmod':
      return [amended(volume, key, now, { mode: call.mode & 0o7777 })];
    case 'fchown':
      return [volume];
  }
}

function onExisting(volume: Volume, call: Exclude<DiskCall, { fd: number }>, now: number): Result {
  const { key, inode, path } = existing(volume, call.path);
  switch (call.call) {
    case 'stat':
    case 'lstat':
      return [volume, statOf(volume, key)];
    case 'access':
      // The processes run as root, to whom only running a file can be denied.
      return (call.mode ?? 0) & 1 && !isDirectory(inode) && !(inode.mode & 0o111) ? fail('EACCES') : [volume];
    case 'realpath':
      return [volume, path];
    case 'readlink':
      return fail('EINVAL');
    case 'utime':
      return [amended(volume, key, now, { mtime: call.mtime })];
    case 'chmod':
      return [amended(volume, key, now, { mode: (call.mode ?? 0) & 0o7777 })];
    case 'readdir':
      if (!isDirectory(inode)) return fail('ENOTDIR');
      return [volume, inode.content.map(([name, child]): DirectoryEntry => [name, isDirectory(volume.inodes[child])])];
    default:
      return [volume];
  }
}

function dispatch(volume: Volume, owner: string, call: DiskCall, now: number): Result {
  if (call.call === 'open') return open(volume, `${owner} ${call.fd}`, call, now);
  if ('fd' in call) return onHandle(volume, `${owner} ${call.fd}`, call, now);
  if ('to' in call) return [(call.call === 'link' ? link : rename)(volume, call.path, call.to, now)];
  if (call.call === 'mkdir') return [mkdir(volume, call.path, now, call.mode)];
  if (call.call === 'rmdir') return [rmdir(volume, call.path, now)];
  if (call.call === 'unlink') return [unlink(volume, call.path, now)];
  return onExisting(volume, call, now);
}

/** One system call, with Linux's results and error codes. */
export function syscall(volume: Volume, owner: string, call: DiskCall, now: number): [Volume, Answer] {
  try {
    const [next, value] = dispatch(volume, owner, call, now);
    return [next === volume ? volume : swept(next), value === undefined ? {} : { value }];
  } catch (error) {
    if (error instanceof Errno) return [volume, { error: failureOf(call, error.code) }];
    throw error;
  }
}
