import { DISK_CALLS, type DiskCall } from '../../../sim/devices/disk/calls.ts';
import type { DiskContext } from '../../../sim/devices/disk/disk.ts';
import { contentsOf, type Loss, lossesBetween } from '../../../sim/devices/disk/losses.ts';
import { syscall } from '../../../sim/devices/disk/syscalls.ts';
import { closeAll, type Directory, isDirectory, tree, type Volume } from '../../../sim/devices/disk/volume.ts';
import type { Records } from '../../../sim/devices/store/store.ts';
import { wordBytes } from '../../../sim/devices/wording.ts';
import type { Trace } from '../../../sim/kernel/trace.ts';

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
}

const volumes = new WeakMap<Trace, Map<string, Volume[]>>();

/** By frame. A disk whose power cannot fail forgets what is synced, so its calls are made again on one that does not. */
function volumesOf(trace: Trace, disk: string): Volume[] {
  const known = volumes.get(trace) ?? new Map<string, Volume[]>();
  volumes.set(trace, known);
  let volume: Volume;
  const follow = ({ record, state }: Trace['frames'][number]): Volume => {
    const context = state.actor(disk).context as DiskContext;
    if (!record || record.step.actor === disk) volume = context.volume;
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

const wordContent = (data: string | null | undefined): string =>
  data === undefined ? 'nothing' : data === null ? 'directory' : data === '' ? 'empty' : wordBytes(data);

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

export function fileRows(trace: Trace, frame: number, disk: string): DeviceRow[] {
  const all = volumesOf(trace, disk);
  const volume = all[frame];
  const changesAt = (at: number): Map<string, Loss> =>
    new Map(lossesBetween(all[Math.max(at - 1, 0)], all[at]).map((loss) => [loss.path, loss]));
  const changes = changesAt(frame);
  // What the last power loss took stays in sight until the path changes again.
  const lostAt = trace.frames.findLastIndex(({ record }, at) => at <= frame && record?.step.actor === disk);
  const contents = contentsOf(volume);
  const losses = new Map(
    [...changesAt(Math.max(lostAt, 0))].filter(([path, { after }]) => contents.get(path) === after),
  );
  const inodes = new Map(tree(volume).map(([path, key]) => [path, volume.inodes[key]]));
  const names = unsyncedNames(volume);
  const rowOf = (path: string): DeviceRow[] => {
    const inode = inodes.get(path);
    const loss = losses.get(path);
    const change = loss ? 'lost' : changes.has(path) ? 'changed' : undefined;
    // A directory shows in the paths of what it holds.
    const isPlain = inode && isDirectory(inode) && (inode.content.length > 0 || ['/', '/tmp'].includes(path));
    if (isPlain && !names.has(path) && !change) return [];
    const bytes = inode && !isDirectory(inode) && inode.unsynced ? ['bytes'] : [];
    return [
      {
        name: path,
        content: inode ? wordContent(isDirectory(inode) ? null : inode.content) : 'gone',
        unsynced: [...bytes, ...(names.has(path) ? [inode ? 'name' : 'removal'] : [])],
        change,
        was: loss && wordContent(loss.before),
        gone: !inode,
      },
    ];
  };
  return [...new Set([...inodes.keys(), ...names, ...changes.keys(), ...losses.keys()])].sort().flatMap(rowOf);
}

export function recordRows({ frames }: Trace, frame: number, store: string): DeviceRow[] {
  const [before, after] = [Math.max(frame - 1, 0), frame].map(
    (at) => new Map(frames[at].state.actor(store).context.records as Records),
  );
  return [...new Set([...before.keys(), ...after.keys()])].sort().map((key) => ({
    name: key,
    content: after.has(key) ? wordContent(after.get(key)) : 'gone',
    unsynced: [],
    change: before.get(key) === after.get(key) ? undefined : 'changed',
    gone: !after.has(key),
  }));
}
