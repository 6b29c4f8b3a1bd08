import type { Bytes } from '../device.ts';
import { isDirectory, tree, type Volume } from './volume.ts';

/** A path at which a power loss changed what a reader finds. Null is a directory, and undefined is nothing. */
export interface Loss {
  readonly path: string;
  readonly before: Bytes | null | undefined;
  readonly after: Bytes | null | undefined;
}

export function contentsOf(volume: Volume): Map<string, Bytes | null> {
  const contentOf = (key: string): Bytes | null => {
    const inode = volume.inodes[key];
    return isDirectory(inode) ? null : inode.content;
  };
  return new Map(tree(volume).map(([path, key]) => [path, contentOf(key)]));
}

export function lossesBetween(earlier: Volume, later: Volume): Loss[] {
  const [before, after] = [contentsOf(earlier), contentsOf(later)];
  return [...new Set([...before.keys(), ...after.keys()])]
    .map((path) => ({ path, before: before.get(path), after: after.get(path) }))
    .filter((loss) => loss.before !== loss.after);
}
