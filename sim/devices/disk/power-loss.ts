// What a power loss can leave of a volume. Of each directory's unsynced changes any prefix stays, and remains.ts says
// what stays of each file. All of them fall back independently, except that a rename is never half done.
import { contentLeft, type Remains, remainsOf } from './remains.ts';
import {
  changedEntries,
  type File,
  type Inode,
  isDirectory,
  syncAll,
  tree,
  unsyncedDirectories,
  type Volume,
} from './volume.ts';

const MAX_OUTCOMES = 100_000;

/** By path, what stays of a file's or directory's unsynced changes. The rest keep all. */
export type Kept = Readonly<Record<string, Remains>>;

/** By inode: its path, or for one that has none now, the path at which it was made. */
function labelsOf(volume: Volume): Map<string, string> {
  const unnamed = Object.keys(volume.inodes).map((key): [string, string] => [key, `(removed) ${key}`]);
  return new Map([...unnamed, ...tree(volume).map(([path, key]): [string, string] => [key, path])]);
}

function fallenBack(inode: Inode, remains: Remains | undefined): Inode {
  if (remains === undefined || !inode.unsynced) return inode;
  if (!isDirectory(inode)) return { ...inode, content: contentLeft(inode.unsynced, remains) };
  const { synced, changes } = inode.unsynced;
  return { ...inode, content: changes.slice(0, remains as number).reduce(changedEntries, synced) };
}

export function afterPowerLoss(volume: Volume, kept: Kept, labels = labelsOf(volume)): Volume {
  const inodes = Object.entries(volume.inodes).map(([key, inode]) => [
    key,
    fallenBack(inode, kept[labels.get(key) as string]),
  ]);
  return syncAll({ ...volume, inodes: Object.fromEntries(inodes), handles: {} });
}

function withinLimit(count: number): void {
  if (count <= MAX_OUTCOMES) return;
  throw new Error(`A power loss here has over ${MAX_OUTCOMES} outcomes. Write fewer files, or sync them sooner.`);
}

/** Each of `outcomes` with each of `counts`, where undefined stands for all. */
function extended(outcomes: readonly Kept[], label: string, counts: readonly (Remains | undefined)[]): Kept[] {
  withinLimit(outcomes.length * counts.length);
  return outcomes.flatMap((kept) => counts.map((count) => (count === undefined ? kept : { ...kept, [label]: count })));
}

function directoryOutcomes(volume: Volume, labels: ReadonlyMap<string, string>): Kept[] {
  const directories = unsyncedDirectories(volume).map(([key, changes]) => ({
    label: labels.get(key) as string,
    changes,
  }));
  const splitsNoRename = (kept: Kept): boolean => {
    const staying = directories.flatMap(({ label, changes }) => changes.slice(0, kept[label] as number));
    const pairs = staying.flatMap(({ pair }) => pair ?? []);
    return pairs.length === 2 * new Set(pairs).size;
  };
  return directories
    .reduce<Kept[]>((all, { label, changes }) => extended(all, label, [undefined, ...changes.keys()]), [{}])
    .filter(splitsNoRename);
}

/** Every way in which the volume may fall back, those that touch the fewest paths first. */
export function powerLossOutcomes(volume: Volume): Kept[] {
  const labels = labelsOf(volume);
  const size = (kept: Kept): number => Object.keys(kept).length;
  const known = new Map<File, (Remains | undefined)[]>();
  const choicesOf = (file: File): (Remains | undefined)[] => {
    if (!known.has(file))
      known.set(file, [undefined, ...(file.unsynced ? remainsOf(file.content, file.unsynced) : [])]);
    return known.get(file) as Remains[];
  };
  const shapes = new Set<string>();
  const outcomes: Kept[] = [];
  for (const entries of directoryOutcomes(volume, labels).sort((first, second) => size(first) - size(second))) {
    const left = tree(afterPowerLoss(volume, entries, labels));
    const shape = JSON.stringify(left);
    if (shapes.has(shape)) continue;
    shapes.add(shape);
    let all = [entries];
    for (const key of new Set(left.map(([, key]) => key))) {
      const inode = volume.inodes[key];
      if (!isDirectory(inode)) all = extended(all, labels.get(key) as string, choicesOf(inode));
    }
    withinLimit(outcomes.length + all.length);
    for (const kept of all) outcomes.push(kept);
  }
  return outcomes.sort((first, second) => size(first) - size(second));
}
