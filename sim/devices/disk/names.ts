// The system calls that change directories.
import { existing, fail, type Location, locate } from './lookup.ts';
import {
  amended,
  changeDirectory,
  type Inode,
  isDirectory,
  madeAt,
  unsyncedDirectories,
  type Volume,
  withInode,
} from './volume.ts';

const UMASK = 0o022;

/** The root, or a path that ends in `.` or `..`. */
const isNameless = ({ name }: Location): boolean => ['', '.', '..'].includes(name);

const setName = (volume: Volume, { parent, name }: Location, inode: string | null, now: number): Volume =>
  changeDirectory(volume, parent, { set: [[name, inode]] }, now);

export function create(
  volume: Volume,
  at: Location,
  content: '' | [],
  mode: number,
  now: number,
): [Volume, key: string] {
  let key = at.path;
  for (let copy = 2; key in volume.inodes; copy++) key = `${at.path}#${copy}`;
  const inode = { content, mode: mode & 0o7777 & ~UMASK, ...madeAt(now) } as Inode;
  return [setName(withInode(volume, key, inode), at, key, now), key];
}

export function mkdir(volume: Volume, path: string, now: number, mode = 0o777): Volume {
  const at = locate(volume, path);
  return at.key === undefined ? create(volume, at, [], mode, now)[0] : fail('EEXIST');
}

export function rmdir(volume: Volume, path: string, now: number): Volume {
  const at = existing(volume, path);
  if (!isDirectory(at.inode)) fail('ENOTDIR');
  if (isNameless(at)) fail({ '': 'EBUSY', '.': 'EINVAL' }[at.name] ?? 'ENOTEMPTY');
  return at.inode.content.length > 0 ? fail('ENOTEMPTY') : setName(volume, at, null, now);
}

export function unlink(volume: Volume, path: string, now: number): Volume {
  const at = existing(volume, path);
  return isDirectory(at.inode) ? fail('EISDIR') : setName(amended(volume, at.key, now), at, null, now);
}

export function link(volume: Volume, path: string, to: string, now: number): Volume {
  const source = existing(volume, path);
  const target = locate(volume, to);
  if (target.key !== undefined) fail('EEXIST');
  if (target.wantsDirectory) fail('ENOENT');
  return isDirectory(source.inode) ? fail('EPERM') : setName(amended(volume, source.key, now), target, source.key, now);
}

function freePair(volume: Volume): number {
  const used = unsyncedDirectories(volume).flatMap(([, changes]) => changes.map(({ pair }) => pair ?? 0));
  return Math.max(0, ...used) + 1;
}

export function rename(volume: Volume, path: string, to: string, now: number): Volume {
  const source = locate(volume, path);
  const target = locate(volume, to);
  if (isNameless(source) || isNameless(target)) fail('EBUSY');
  const key = source.key ?? fail('ENOENT');
  const movesDirectory = isDirectory(volume.inodes[key]);
  if (!movesDirectory && (source.wantsDirectory || target.wantsDirectory)) fail('ENOTDIR');
  if (target.ancestors.includes(key)) fail('EINVAL');
  if (target.key === key) return volume;
  if (target.key !== undefined) {
    const replaced = volume.inodes[target.key];
    if (source.ancestors.includes(target.key)) fail('ENOTEMPTY');
    if (movesDirectory !== isDirectory(replaced)) fail(movesDirectory ? 'ENOTDIR' : 'EISDIR');
    if (movesDirectory && replaced.content.length > 0) fail('ENOTEMPTY');
  }
  const [removal, addition] = [[source.name, null] as const, [target.name, key] as const];
  const moved = amended(volume, key, now);
  if (source.parent === target.parent) return changeDirectory(moved, source.parent, { set: [removal, addition] }, now);
  const pair = freePair(volume);
  const removed = changeDirectory(moved, source.parent, { set: [removal], pair }, now);
  return changeDirectory(removed, target.parent, { set: [addition], pair }, now);
}
