// The system calls that the disk takes, and what they give. All of it is plain data.
import type { Bytes, Failure } from '../device.ts';

export type WriteCall = {
  readonly call: 'write';
  readonly fd: number;
  readonly path?: string;
  readonly data: Bytes;
  readonly position?: number;
  /** Writes only the next page, after the `written` bytes of earlier parts, and gives the new total. */
  readonly part?: true;
  readonly written?: number;
};

type Times = { readonly atime?: number; readonly mtime: number };
/** -1 leaves it as it is. */
type Owner = { readonly uid?: number; readonly gid?: number };

/** A call on an open file. The caller numbers its own descriptors; `path` only tells a reader which file is meant. */
type OnHandle = { readonly fd: number; readonly path?: string; readonly part?: true } & (
  | { readonly call: 'close' | 'fstat' }
  /** With `fails`, it drops the unsynced pages, which readers then go on seeing (`caching`) or do not (`reverting`). */
  | { readonly call: 'fsync'; readonly fails?: 'caching' | 'reverting' }
  /** Without `length`, to the end. Without `position`, at the handle's own, which moves. */
  | { readonly call: 'read'; readonly length?: number; readonly position?: number }
  | { readonly call: 'ftruncate'; readonly length: number }
  | ({ readonly call: 'futime' } & Times)
  | ({ readonly call: 'fchown' } & Owner)
  | { readonly call: 'fchmod'; readonly mode: number }
);

/** Paths are absolute. */
type OnPath = { readonly path: string } & (
  | { readonly call: 'open'; readonly fd: number; readonly flags: string | number; readonly mode?: number }
  /** With `kindOnly`, nothing else of its answer is used. */
  | { readonly call: 'stat' | 'lstat'; readonly kindOnly?: true }
  | { readonly call: 'realpath' | 'readlink' | 'unlink' | 'rmdir' }
  /** Sorted by name, or the other way round. */
  | { readonly call: 'readdir'; readonly reversed?: true }
  | { readonly call: 'access' | 'mkdir' | 'chmod'; readonly mode?: number }
  /** With `ofLink`, a symbolic link is not followed. */
  | ({ readonly call: 'utime'; readonly ofLink?: true } & Times)
  | ({ readonly call: 'chown'; readonly ofLink?: true } & Owner)
  | { readonly call: 'rename' | 'link'; readonly to: string }
  /** `target` is kept as it is spelled. */
  | { readonly call: 'symlink'; readonly target: string }
);

export type DiskCall = WriteCall | OnHandle | OnPath;

/** The only device is /dev/null. */
export type Kind = 'file' | 'directory' | 'link' | 'device';

export interface Stat {
  readonly kind: Kind;
  readonly dev: number;
  readonly ino: number;
  readonly size: number;
  readonly mode: number;
  readonly nlink: number;
  readonly uid: number;
  readonly gid: number;
  readonly atime: number;
  readonly mtime: number;
  readonly ctime: number;
  readonly birthtime: number;
}

export type DirectoryEntry = readonly [name: string, kind: Kind];

export const DISK_CALLS = [
  ...['open', 'close', 'read', 'write', 'fsync', 'ftruncate', 'fstat', 'futime', 'fchmod', 'fchown', 'stat', 'lstat'],
  ...['access', 'realpath', 'readlink', 'utime', 'chmod', 'chown', 'rename', 'link', 'unlink'],
  ...['mkdir', 'rmdir', 'readdir', 'symlink'],
] as readonly DiskCall['call'][];

/** The error as Node words it: with no path for a call on a descriptor. */
export function failureOf(call: DiskCall, code: string): Failure {
  if (call.call === 'symlink') return { code, syscall: 'symlink', path: call.target, dest: call.path };
  const syscall = call.call === 'readdir' ? 'scandir' : 'ofLink' in call ? `l${call.call}` : call.call;
  if ('fd' in call && call.call !== 'open') return { code, syscall };
  return { code, syscall, path: call.path, ...('to' in call && { dest: call.to }) };
}
