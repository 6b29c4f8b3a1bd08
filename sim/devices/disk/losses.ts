import type { Bytes } from '../device.ts';
import { type Inode, isDirectory, tree, type Volume } from './volume.ts';

/** A path at which a reader finds something else than before. Undefined is nothing. */
export interface Loss {
  readonly path: string;
  readonly before: Inode | undefined;
  readonly after: Inode | undefined;
}

const inodesOf = (volume: Volume): Map<string, Inode> =>
  new Map(tree(volume).map(([path, key]) => [path, volume.inodes[key]]));

/** Null for a directory, and `-> TARGET` for a symbolic link. */
export function contentOf(inode: Inode): Bytes | null {
  if (isDirectory(inode)) return null;
  return inode.special === 'link' ? `-> ${inode.content}` : inode.content;
}

export function contentsOf(volume: Volume): Map<string, Bytes | null> {
  const stored = [...inodesOf(volume)].filter(([, inode]) => inode.special !== 'device');
  return new Map(stored.map(([path, inode]) => [path, contentOf(inode)]));
}

export function lossesBetween(earlier: Volume, later: Volume): Loss[] {
  const [before, after] = [inodesOf(earlier), inodesOf(later)];
  return [...new Set([...before.keys(), ...after.keys()])]
    .map((path) => ({ path, before: before.get(path), after: after.get(path) }))
    .filter((loss) => (loss.before && contentOf(loss.before)) !== (loss.after && contentOf(loss.after)));
}
