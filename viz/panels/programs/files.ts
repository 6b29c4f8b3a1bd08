import { memo } from '../../../models/kit/common/memo.ts';
import type { DiskContext, Records, Trace } from '../../../sim/viewer.ts';
import {
  closeAll,
  count,
  DISK_CALLS,
  type Directory,
  type DiskCall,
  FIRST_VOLUME,
  type File,
  isDirectory,
  type Loss,
  lossesBetween,
  PAGE,
  pagesOf,
  syscall,
  tree,
  type Volume,
  wordBytes,
  wordInode,
  wordRemains,
} from '../../../sim/viewer.ts';
import { type LongText, longTextAt } from './long-text.ts';

const MAX_PAGES_NAMED = 4;

export interface DeviceRow {
  /** A path or a key. */
  readonly name: string;
  readonly content: string;
  /** What about it a power loss could undo. */
  readonly unsynced: readonly string[];
  /** What this step did to it. */
  readonly change?: 'changed' | 'lost';
  /** What it was before a power loss. */
  readonly was?: string;
  readonly gone: boolean;
  readonly text?: LongText;
}

const volumes = new WeakMap<Trace, Map<string, Volume[]>>();

/** By frame. A disk whose power cannot fail forgets what is synced, so its calls are made again on one that does not. */
function volumesOf(trace: Trace, disk: string): Volume[] {
  const known = volumes.get(trace) ?? new Map<string, Volume[]>();
  volumes.set(trace, known);
  let volume: Volume;
  const follow = ({ record, state }: Trace['frames'][number]): Volume => {
    const context = state.actor(disk).context as DiskContext;
    if (!record || isPowerLoss(record, disk)) volume = context.volume;
    for (const { event } of record?.calls.filter(({ to }) => to === disk) ?? []) {
      if (event.type === 'weft.ended') volume = closeAll(volume, event.owner);
      else if (DISK_CALLS.includes(event.call))
        [volume] = syscall(volume, event.owner ?? '', event as unknown as DiskCall, context.now);
    }
    return volume;
  };
  if (!known.has(disk)) known.set(disk, trace.frames.map(follow));
  return known.get(disk) as Volume[];
}

const isPowerLoss = (record: Trace['frames'][number]['record'], disk: string): boolean =>
  record?.step.actor === disk && record.step.do === 'powerLoss';

/** Which of a file's bytes a power loss could undo. Pages are counted from 0, as in a scenario. */
function unsyncedBytes({ content, unsynced }: File): string[] {
  if (!unsynced) return [];
  const pages = [...new Set(unsynced.changes.flatMap(pagesOf))].sort((first, second) => first - second);
  const dropped = unsynced.dropped ? ' (a sync has failed)' : '';
  if (content.length <= PAGE || pages.length === 0) return [`bytes${dropped}`];
  const named =
    pages.length > MAX_PAGES_NAMED
      ? count(pages.length, 'page')
      : `${pages.length > 1 ? 'pages' : 'page'} ${pages.join(', ')}`;
  return [named + dropped];
}

/** The paths whose entries have been made, replaced or removed since their directories were synced. */
function unsyncedNames(volume: Volume): Set<string> {
  const directories = tree(volume).filter(([, key]) => isDirectory(volume.inodes[key]));
  return new Set(
    directories.flatMap(([path, key]) => {
      const { content, unsynced } = volume.inodes[key] as Directory;
      const [now, synced] = [new Map(content), new Map(unsynced?.synced ?? content)];
      const names = [...now.keys(), ...synced.keys()].filter((name) => now.get(name) !== synced.get(name));
      return names.map((name) => `${path.replace(/\/$/, '')}/${name}`);
    }),
  );
}

const contentsIn = memo(
  (volume: Volume) =>
    new Map(
      tree(volume).flatMap(([path, key]) =>
        isDirectory(volume.inodes[key]) ? [] : [[path, (volume.inodes[key] as File).content]],
      ),
    ),
);

export function fileRows(trace: Trace, frame: number, disk: string): DeviceRow[] {
  const all = volumesOf(trace, disk);
  const volume = all[frame];
  const changesAt = (at: number): Map<string, Loss> =>
    new Map(lossesBetween(all[Math.max(at - 1, 0)], all[at]).map((loss) => [loss.path, loss]));
  const changes = changesAt(frame);
  // What the last power loss took stays in sight until the path changes again.
  const lostAt = trace.frames.findLastIndex(({ record }, at) => at <= frame && isPowerLoss(record, disk));
  const inodes = new Map(tree(volume).map(([path, key]) => [path, volume.inodes[key]]));
  const losses = new Map(
    [...changesAt(Math.max(lostAt, 0))].filter(([path, { after }]) => inodes.get(path)?.content === after?.content),
  );
  const names = unsyncedNames(volume);
  const rowOf = (path: string): DeviceRow[] => {
    const inode = inodes.get(path);
    const loss = losses.get(path);
    const change = loss ? 'lost' : changes.has(path) ? 'changed' : undefined;
    // A directory shows in the paths of what it holds, and what every computer has does not show.
    const isPlain = inode && ((isDirectory(inode) && inode.content.length > 0) || path in FIRST_VOLUME.inodes);
    if (isPlain && !names.has(path) && !change) return [];
    const bytes = inode && !isDirectory(inode) ? unsyncedBytes(inode) : [];
    return [
      {
        name: path,
        content: inode ? (loss ? wordRemains(loss) : wordInode(inode)) : 'gone',
        unsynced: [...bytes, ...(names.has(path) ? [inode ? 'name' : 'removal'] : [])],
        change,
        was: loss && wordInode(loss.before),
        gone: !inode,
        text: longTextAt(frame, (at) => contentsIn(all[at]).get(path)),
      },
    ];
  };
  return [...new Set([...inodes.keys(), ...names, ...changes.keys(), ...losses.keys()])].sort().flatMap(rowOf);
}

const wordRecord = (data: string | undefined): string =>
  data === undefined ? 'gone' : data === '' ? 'empty' : wordBytes(data);

export function recordRows({ frames }: Trace, frame: number, store: string): DeviceRow[] {
  const recordsAt = (at: number): Records => frames[at].state.actor(store).context.records;
  const [before, after] = [Math.max(frame - 1, 0), frame].map((at) => new Map(recordsAt(at)));
  return [...new Set([...before.keys(), ...after.keys()])].sort().map((key) => ({
    name: key,
    content: wordRecord(after.get(key)),
    unsynced: [],
    change: before.get(key) === after.get(key) ? undefined : 'changed',
    gone: !after.has(key),
    text: longTextAt(frame, (at) => recordsAt(at).find(([other]) => other === key)?.[1]),
  }));
}
