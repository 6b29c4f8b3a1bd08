// What a process asks of the disk and the store, and what it is told. All of it is plain data.

/** Bytes as a string with one character, 0 to 255, for each: equal contents are then equal values. */
export type Bytes = string;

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

/** `kill(pid, 0)`, which asks whether a process is running. */
type Probe = { readonly call: 'probe'; readonly pid: number };

export type Syscall = OnHandle | OnPath | Probe;

export type StoreCall =
  | { readonly call: 'get' | 'delete'; readonly key: string }
  | { readonly call: 'put'; readonly key: string; readonly data: Bytes }
  /** From `key` up to, and without, `to`. With no `to`, the keys that begin with `key`. */
  | { readonly call: 'range'; readonly key: string; readonly to?: string }
  | { readonly call: 'batch'; readonly changes: readonly { readonly key: string; readonly data: Bytes | null }[] };

export type DeviceCall = Syscall | StoreCall;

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

export interface Failure {
  readonly code: string;
  readonly syscall: string;
  readonly path?: string;
  readonly dest?: string;
}

export interface Answer {
  readonly value?: unknown;
  readonly error?: Failure;
}

export const STORE_CALLS = ['get', 'put', 'delete', 'range', 'batch'] as const;

export const SYSCALLS = [
  ...['open', 'close', 'read', 'write', 'fsync', 'ftruncate', 'fstat', 'futime', 'fchmod', 'fchown', 'stat', 'lstat'],
  ...['access', 'realpath', 'readlink', 'utime', 'chmod', 'chown', 'rename', 'link', 'unlink'],
  ...['mkdir', 'rmdir', 'readdir', 'probe'],
] as readonly Syscall['call'][];

export function isStoreCall(call: DeviceCall): call is StoreCall {
  return (STORE_CALLS as readonly string[]).includes(call.call);
}

/** The error as Node words it: with no path for a call on a descriptor. */
export function failureOf(call: DeviceCall, code: string): Failure {
  if (call.call === 'probe') return { code, syscall: 'kill' };
  const syscall = call.call === 'readdir' ? 'scandir' : call.call;
  if (isStoreCall(call) || ('fd' in call && call.call !== 'open')) return { code, syscall };
  return { code, syscall, path: call.path, ...('to' in call && { dest: call.to }) };
}
