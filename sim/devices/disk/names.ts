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

/** The root of another file system. */
const isMounted = ({ inodes }: Volume, { parent, key = parent }: Location): boolean =>
  inodes[key].dev !== inodes[parent].dev;

export function create(
  volume: Volume,
  at: Location,
  { content, mode, special }: Pick<Inode, 'content' | 'mode' | 'special'>,
  now: number,
): [Volume, key: string] {
  let key = at.path;
  for (let copy = 2; key in volume.inodes; copy++) key = `${at.path}#${copy}`;
  const { dev } = volume.inodes[at.parent];
  const inode = { content, ...(special ? { special, mode } : { mode: mode & 0o7777 & ~UMASK }), ...madeAt(now) };
  return [setName(withInode(volume, key, { ...inode, ...(dev && { dev }) } as Inode), at, key, now), key];
}

export function mkdir(volume: Volume, path: string, now: number, mode = 0o777): Volume {
  const at = locate(volume, path);
  return at.key === undefined ? create(volume, at, { content: [], mode: mode & 0o1777 }, now)[0] : fail('EEXIST');
}

/** Where a new link is to be. */
function vacant(volume: Volume, path: string): Location {
  const at = locate(volume, path);
  if (at.key !== undefined) fail('EEXIST');
  return at.wantsDirectory ? fail('ENOENT') : at;
}

export function symlink(volume: Volume, path: string, target: string, now: number): Volume {
  if (target === '') fail('ENOENT');
  return create(volume, vacant(volume, path), { content: target, mode: 0o777, special: 'link' }, now)[0];
}

export function rmdir(volume: Volume, path: string, now: number): Volume {
  const at = existing(volume, path, false);
  if (!isDirectory(at.inode)) fail('ENOTDIR');
  if (isNameless(at)) fail({ '': 'EBUSY', '.': 'EINVAL' }[at.name] ?? 'ENOTEMPTY');
  if (isMounted(volume, at)) fail('EBUSY');
  return at.inode.content.length > 0 ? fail('ENOTEMPTY') : setName(volume, at, null, now);
}

export function unlink(volume: Volume, path: string, now: number): Volume {
  const at = existing(volume, path, false);
  return isDirectory(at.inode) ? fail('EISDIR') : setName(amended(volume, at.key, now), at, null, now);
}

export function link(volume: Volume, path: string, to: string, now: number): Volume {
  const source = existing(volume, path);
  const target = vacant(volume, to);
  if (source.inode.dev !== volume.inodes[target.parent].dev) fail('EXDEV');
  return isDirectory(source.inode) ? fail('EPERM') : setName(amended(volume, source.key, now), target, source.key, now);
}

function freePair(volume: Volume): number {
  const used = unsyncedDirectories(volume).flatMap(([, changes]) => changes.map(({ pair }) => pair ?? 0));
  return Math.max(0, ...used) + 1;
}

export function rename(volume: Volume, path: string, to: string, now: number): Volume {
  const source = locate(volume, path);
  const target = locate(volume, to);
  if (volume.inodes[source.parent].dev !== volume.inodes[target.parent].dev) fail('EXDEV');
  if (isNameless(source) || isNameless(target)) fail('EBUSY');
  const key = source.key ?? fail('ENOENT');
  const movesDirectory = isDirectory(volume.inodes[key]);
  if (!movesDirectory && (source.wantsDirectory || target.wantsDirectory)) fail('ENOTDIR');
  if (target.ancestors.includes(key)) fail('EINVAL');
  if (target.key === key) return volume;
  if (isMounted(volume, source) || isMounted(volume, target)) fail('EBUSY');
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
