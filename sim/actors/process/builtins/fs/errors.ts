import type { Failure } from '../../../../devices/device.ts';

/** libuv's number and words for each. */
const ERRORS: Readonly<Record<string, readonly [errno: number, words: string]>> = {
  EPERM: [-1, 'operation not permitted'],
  ENOENT: [-2, 'no such file or directory'],
  EIO: [-5, 'i/o error'],
  EBADF: [-9, 'bad file descriptor'],
  EACCES: [-13, 'permission denied'],
  EBUSY: [-16, 'resource busy or locked'],
  EEXIST: [-17, 'file already exists'],
  EXDEV: [-18, 'cross-device link not permitted'],
  ENOTDIR: [-20, 'not a directory'],
  EISDIR: [-21, 'illegal operation on a directory'],
  EINVAL: [-22, 'invalid argument'],
  ENOSPC: [-28, 'no space left on device'],
  ENAMETOOLONG: [-36, 'name too long'],
  ENOTEMPTY: [-39, 'directory not empty'],
  ELOOP: [-40, 'too many symbolic links encountered'],
  ERR_FS_EISDIR: [21, 'path is a directory'],
};

export function errorOf({ code, syscall, path, dest }: Failure): Error {
  const [errno, words] = ERRORS[code];
  const paths = [path, dest].flatMap((each) => (each === undefined ? [] : `'${each}'`)).join(' -> ');
  const error = new Error(`${code}: ${words}, ${syscall} ${paths}`.trimEnd());
  return Object.assign(error, { errno, code, syscall }, path !== undefined && { path }, dest !== undefined && { dest });
}
