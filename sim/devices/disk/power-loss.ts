// Of each file's and each directory's unsynced changes, any prefix stays. A file's last write may be cut in half.
import {
  changedEntries,
  changedFile,
  type File,
  type Inode,
  isDirectory,
  syncAll,
  tree,
  unsyncedDirectories,
  type Volume,
} from './volume.ts';

const MAX_OUTCOMES = 100_000;

/** How many unsynced changes stay, by path. A count that ends in .5 keeps half of one more write. The rest keep all. */
export type Kept = Readonly<Record<string, number>>;

/** By inode: its path, or for one that has none now, the path at which it was made. */
function labelsOf(volume: Volume): Map<string, string> {
  const unnamed = Object.keys(volume.inodes).map((key): [string, string] => [key, `(removed) ${key}`]);
  return new Map([...unnamed, ...tree(volume).map(([path, key]): [string, string] => [key, path])]);
}

function fallenBack(inode: Inode, count: number | undefined): Inode {
  if (count === undefined || !inode.unsynced) return inode;
  if (isDirectory(inode)) {
    return { ...inode, content: inode.unsynced.changes.slice(0, count).reduce(changedEntries, inode.unsynced.synced) };
  }
  const { synced, changes } = inode.unsynced;
  const whole = changes.slice(0, Math.floor(count));
  const torn = Number.isInteger(count) ? undefined : changes[whole.length];
  if (torn && 'data' in torn) whole.push({ ...torn, data: torn.data.slice(0, torn.data.length >> 1) });
  return { ...inode, content: whole.reduce(changedFile, synced) };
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
function extended(outcomes: readonly Kept[], label: string, counts: readonly (number | undefined)[]): Kept[] {
  withinLimit(outcomes.length * counts.length);
  return outcomes.flatMap((kept) => counts.map((count) => (count === undefined ? kept : { ...kept, [label]: count })));
}

/** One count for each content that the file may be left with. */
function fileCounts(file: File): (number | undefined)[] {
  const counts = (file.unsynced?.changes ?? []).flatMap((change, index) =>
    'data' in change && change.data.length > 1 ? [index, index + 0.5] : [index],
  );
  const byContent = new Map<unknown, number | undefined>([[file.content, undefined]]);
  for (const count of counts) {
    const { content } = fallenBack(file, count);
    if (!byContent.has(content)) byContent.set(content, count);
  }
  return [...byContent.values()];
}

function directoryOutcomes(volume: Volume, labels: ReadonlyMap<string, string>): Kept[] {
  const directories = unsyncedDirectories(volume).map(([key, changes]) => ({
    label: labels.get(key) as string,
    changes,
  }));
  const splitsNoRename = (kept: Kept): boolean => {
    const staying = directories.flatMap(({ label, changes }) => changes.slice(0, kept[label]));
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
      if (!isDirectory(inode)) all = extended(all, labels.get(key) as string, fileCounts(inode));
    }
    withinLimit(outcomes.length + all.length);
    for (const kept of all) outcomes.push(kept);
  }
  return outcomes.sort((first, second) => size(first) - size(second));
}
