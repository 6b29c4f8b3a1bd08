// The disk's contents: what a reader sees now and, beside it, what is sure to outlast a power loss.
import type { Bytes } from '../device.ts';
import { START_TIME } from '../host/host.ts';
import type { Kind } from './calls.ts';
import { changedFile, type FileChange, type FileLog, leftBySync, type Write } from './pages.ts';

export const ROOT = '/';
export const TMPDIR = '/tmp';
export const HOME = '/root';
export const NULL_DEVICE = '/dev/null';
/** Where a program's modules believe that they are. It is the same on every machine. */
export const PROGRAM_FOLDER = '/program';

const DAY = 86_400_000;

/** Sorted by name. A list, because any string may be a name. */
export type Entries = readonly (readonly [name: string, inode: string])[];

export interface DirectoryChange {
  /** Null removes the name. */
  readonly set: readonly (readonly [name: string, inode: string | null])[];
  /** The two halves of a rename between directories have the same number. */
  readonly pair?: number;
}

/** What a call can set without changing the content. */
export interface Attributes {
  readonly mode: number;
  readonly atime: number;
  readonly mtime: number;
  /** Absent for root. */
  readonly uid?: number;
  readonly gid?: number;
}

interface Node<TContent, TLog> extends Attributes {
  readonly content: TContent;
  readonly ctime: number;
  readonly birthtime: number;
  /** The file system that it is on. Absent for that of the root. */
  readonly dev?: number;
  /** A symbolic link's content is its target. */
  readonly special?: 'link' | 'device';
  /** Absent if all is synced. */
  readonly unsynced?: TLog;
}

export type File = Node<Bytes, FileLog>;
export type Directory = Node<Entries, { readonly synced: Entries; readonly changes: readonly DirectoryChange[] }>;
export type Inode = File | Directory;

/** A write of which `written` bytes are in the file so far. */
export type Writing = Write & { readonly written: number };

export interface Handle {
  readonly inode: string;
  readonly flags: number;
  readonly position: number;
  readonly writing?: Writing;
}

export interface Volume {
  /** By the path at which each was made, not by a counter: the order of unrelated calls then leaves no trace. */
  readonly inodes: Readonly<Record<string, Inode>>;
  /** By `OWNER FD`. */
  readonly handles: Readonly<Record<string, Handle>>;
}

export const isDirectory = (inode: Inode): inode is Directory => typeof inode.content !== 'string';

export const kindOf = (inode: Inode): Kind => inode.special ?? (isDirectory(inode) ? 'directory' : 'file');

export const madeAt = (now: number) => ({ atime: now, mtime: now, ctime: now, birthtime: now });

const directoryOf = (mode: number, ...paths: string[]): Directory => ({
  content: paths.map((path) => [path.slice(path.lastIndexOf('/') + 1), path]),
  mode,
  ...madeAt(START_TIME),
});

/** Only `/` and `/tmp`, on one file system. */
export const BARE_VOLUME: Volume = {
  inodes: { [ROOT]: directoryOf(0o755, TMPDIR), [TMPDIR]: directoryOf(0o1777) },
  handles: {},
};

export const FIRST_VOLUME: Volume = {
  inodes: {
    [ROOT]: directoryOf(0o755, '/dev', PROGRAM_FOLDER, HOME, TMPDIR),
    '/dev': { ...directoryOf(0o755, NULL_DEVICE), dev: 3 },
    [NULL_DEVICE]: { content: '', special: 'device', mode: 0o666, dev: 3, ...madeAt(START_TIME) },
    [PROGRAM_FOLDER]: directoryOf(0o755),
    [HOME]: directoryOf(0o700),
    [TMPDIR]: { ...directoryOf(0o1777), dev: 2 },
  },
  handles: {},
};

export function changedEntries(entries: Entries, { set }: DirectoryChange): Entries {
  const kept = entries.filter(([name]) => !set.some(([changed]) => changed === name));
  const added = set.flatMap(([name, inode]) => (inode === null ? [] : [[name, inode] as const]));
  return [...kept, ...added].sort(([first], [second]) => (first < second ? -1 : 1));
}

export function withInode(volume: Volume, key: string, inode: Inode): Volume {
  return { ...volume, inodes: { ...volume.inodes, [key]: inode } };
}

export function withHandle(volume: Volume, name: string, handle: Handle): Volume {
  return { ...volume, handles: { ...volume.handles, [name]: handle } };
}

/** A change to anything but an inode's content. */
export function amended(volume: Volume, key: string, now: number, fields: Partial<Attributes> = {}): Volume {
  return withInode(volume, key, { ...volume.inodes[key], ...fields, ctime: now });
}

/** As under `relatime`, Linux's default: a read sets the atime only once after each change, or once a day. */
export function accessed(volume: Volume, key: string, now: number): Volume {
  const inode = volume.inodes[key];
  const isDue = inode.atime <= Math.max(inode.mtime, inode.ctime, now - DAY);
  return isDue && inode.atime !== now && !inode.special ? withInode(volume, key, { ...inode, atime: now }) : volume;
}

/** A change that `continues` a write is logged as one with it, so a write leaves the same whether or not it paused. */
export function changeFile(volume: Volume, key: string, change: FileChange, now: number, continues = false): Volume {
  const file = volume.inodes[key] as File;
  const content = changedFile(file.content, change);
  const changed = { ...file, content, mtime: now, ctime: now };
  if ('length' in change && content === file.content) return withInode(volume, key, changed);
  const log = file.unsynced ?? { synced: file.content, changes: [] };
  const begun = continues && log.changes.length > (log.dropped ?? 0) && (log.changes.at(-1) as Write);
  const changes = begun
    ? log.changes.with(-1, { ...begun, data: begun.data + (change as Write).data })
    : [...log.changes, change];
  return withInode(volume, key, { ...changed, unsynced: { ...log, changes } });
}

export function changeDirectory(volume: Volume, key: string, change: DirectoryChange, now: number): Volume {
  const directory = volume.inodes[key] as Directory;
  const { synced, changes } = directory.unsynced ?? { synced: directory.content, changes: [] };
  const unsynced = { synced, changes: [...changes, change] };
  const content = changedEntries(directory.content, change);
  return withInode(volume, key, { ...directory, unsynced, content, mtime: now, ctime: now });
}

export function unsyncedDirectories({ inodes }: Volume): [key: string, changes: readonly DirectoryChange[]][] {
  return Object.entries(inodes).flatMap(([key, inode]) =>
    isDirectory(inode) && inode.unsynced ? [[key, inode.unsynced.changes]] : [],
  );
}

const settled = <TInode extends Inode>({ unsynced: _, ...inode }: TInode): TInode => inode as TInode;

/** A rename is never half done, so syncing one half syncs the other directory up to the other half. */
function syncEntries(volume: Volume, key: string, count: number): Volume {
  const directory = volume.inodes[key] as Directory;
  if (!directory.unsynced) return volume;
  const done = directory.unsynced.changes.slice(0, count);
  const changes = directory.unsynced.changes.slice(count);
  const unsynced = { synced: done.reduce(changedEntries, directory.unsynced.synced), changes };
  let next = withInode(volume, key, changes.length > 0 ? { ...directory, unsynced } : settled(directory));
  for (const { pair } of done.filter((change) => change.pair !== undefined)) {
    for (const [other, pending] of unsyncedDirectories(next)) {
      const at = pending.findIndex((change) => change.pair === pair);
      if (at >= 0) next = syncEntries(next, other, at + 1);
    }
  }
  return next;
}

export function sync(volume: Volume, key: string): Volume {
  const inode = volume.inodes[key];
  if (isDirectory(inode)) return syncEntries(volume, key, Infinity);
  const unsynced = inode.unsynced && leftBySync(inode.content, inode.unsynced);
  return withInode(volume, key, unsynced ? { ...inode, unsynced } : settled(inode));
}

/** Linux marks the pages clean though it has not written them. If it `reverts`, readers lose them at once. */
export function failSync(volume: Volume, key: string, reverts: boolean): Volume {
  const file = volume.inodes[key];
  if (isDirectory(file) || !file.unsynced) return volume;
  const unsynced = { ...file.unsynced, dropped: file.unsynced.changes.length };
  if (!reverts) return withInode(volume, key, { ...file, unsynced });
  return withInode(
    volume,
    key,
    settled({ ...file, content: leftBySync(file.content, unsynced)?.synced ?? file.content }),
  );
}

/** Drops the inodes that no name or handle leads to, now or after a power loss. */
export function swept(volume: Volume): Volume {
  const live = new Set([ROOT, ...Object.values(volume.handles).map(({ inode }) => inode)]);
  // The other half of a rename ties a removed directory's changes to those of a live one.
  for (const [key, changes] of unsyncedDirectories(volume)) {
    if (changes.some(({ pair }) => pair !== undefined)) live.add(key);
  }
  for (const key of live) {
    const inode = volume.inodes[key];
    if (!isDirectory(inode)) continue;
    const { synced = [], changes = [] } = inode.unsynced ?? {};
    for (const [, child] of [...inode.content, ...synced, ...changes.flatMap(({ set }) => set)]) {
      if (child !== null) live.add(child);
    }
  }
  if (live.size === Object.keys(volume.inodes).length) return volume;
  return { ...volume, inodes: Object.fromEntries([...live].map((key) => [key, volume.inodes[key]])) };
}

/** Takes all that a reader sees, or only the `chosen` inodes, to be on the disk. */
export function syncAll(volume: Volume, chosen: (inode: Inode) => boolean = () => true): Volume {
  const inodes = Object.entries(volume.inodes).map(([key, inode]) => [
    key,
    inode.unsynced && chosen(inode) ? settled(inode) : inode,
  ]);
  return swept({ ...volume, inodes: Object.fromEntries(inodes) });
}

export function closeAll(volume: Volume, owner: string): Volume {
  const others = Object.entries(volume.handles).filter(([key]) => key.slice(0, key.lastIndexOf(' ')) !== owner);
  return swept({ ...volume, handles: Object.fromEntries(others) });
}

/** Every path with its inode, each directory before what it holds. */
export function tree(volume: Volume, path = ROOT, key = ROOT): [path: string, key: string][] {
  const inode = volume.inodes[key];
  const inside = isDirectory(inode) ? inode.content : [];
  const prefix = path === ROOT ? '' : path;
  return [[path, key], ...inside.flatMap(([name, child]) => tree(volume, `${prefix}/${name}`, child))];
}
