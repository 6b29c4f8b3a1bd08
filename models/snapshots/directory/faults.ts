import { isCandidate } from '../names.ts';
import { decodes } from '../snapshot.ts';
import { changeInode, type Disk, fileAt, filesOf, tidy } from './disk.ts';

export function corruptible(disk: Disk): string[] {
  return filesOf(disk).flatMap(({ name, body }) => (isCandidate(name) && decodes(body) ? name : []));
}

/** Bit rot: the stamp stays as it was. */
export function corrupt(disk: Disk, name: string): Disk {
  const file = fileAt(disk, name);
  if (!file) return disk;
  return changeInode(disk, file.inode, ({ parts }) => ({
    parts: parts.map((part) => part && { ...part, body: { kind: 'bad-hash' } }),
  }));
}

/** Unsynced bytes are lost. The changes to names are all lost or, if the journal got there first, all kept. */
export function losePower(disk: Disk, names: 'lost' | 'kept'): Disk {
  const links = names === 'lost' ? disk.durable : disk.links;
  const inodes = disk.inodes.map((inode) => (inode.synced ? inode : { ...inode, parts: [], synced: true }));
  return tidy({ ...disk, links, durable: links, inodes, handles: [] });
}
