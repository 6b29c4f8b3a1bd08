// The system calls that the disk takes, and what they give. All of it is plain data.
import type { Bytes, Failure } from '../device.ts';

/** A call on an open file. The caller numbers its own descriptors; `path` only tells a reader which file is meant. */
type OnHandle = { readonly fd: number; readonly path?: string } & (
  | { readonly call: 'close' | 'fsync' | 'fstat' | 'fchown' }
  /** Without `length`, to the end. Without `position`, at the handle's own, which moves. */
  | { readonly call: 'read'; readonly length?: number; readonly position?: number }
  | { readonly call: 'write'; readonly data: Bytes; readonly position?: number }
  | { readonly call: 'ftruncate'; readonly length: number }
  | { readonly call: 'futime'; readonly mtime: number }
  | { readonly call: 'fchmod'; readonly mode: number }
);

/** Paths are absolute. */
type OnPath = { readonly path: string } & (
  | { readonly call: 'open'; readonly fd: number; readonly flags: string | number; readonly mode?: number }
  | { readonly call: 'stat' | 'lstat' | 'realpath' | 'readlink' | 'chown' | 'unlink' | 'rmdir' | 'readdir' }
  | { readonly call: 'access' | 'mkdir' | 'chmod'; readonly mode?: number }
  | { readonly call: 'utime'; readonly mtime: number }
  | { readonly call: 'rename' | 'link'; readonly to: string }
);

export type DiskCall = OnHandle | OnPath;

export interface Stat {
  readonly directory: boolean;
  readonly ino: number;
  readonly size: number;
  readonly mode: number;
  readonly nlink: number;
  readonly mtime: number;
  readonly ctime: number;
  readonly birthtime: number;
}

export type DirectoryEntry = readonly [name: string, directory: boolean];

export const DISK_CALLS = [
  ...['open', 'close', 'read', 'write', 'fsync', 'ftruncate', 'fstat', 'futime', 'fchmod', 'fchown', 'stat', 'lstat'],
  ...['access', 'realpath', 'readlink', 'utime', 'chmod', 'chown', 'rename', 'link', 'unlink'],
  ...['mkdir', 'rmdir', 'readdir'],
] as readonly DiskCall['call'][];

/** The error as Node words it: with no path for a call on a descriptor. */
export function failureOf(call: DiskCall, code: string): Failure {
  const syscall = call.call === 'readdir' ? 'scandir' : call.call;
  if ('fd' in call && call.call !== 'open') return { code, syscall };
  return { code, syscall, path: call.path, ...('to' in call && { dest: call.to }) };
}
