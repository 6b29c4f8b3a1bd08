// The disk's contents: what a reader sees now and, beside it, what is sure to outlast a power loss.
import type { Bytes } from '../device.ts';
import { START_TIME } from '../host/host.ts';

export const ROOT = '/';
export const TMPDIR = '/tmp';
export const HOME = '/root';

/** Sorted by name. A list, because any string may be a name. */
export type Entries = readonly (readonly [name: string, inode: string])[];

export type FileChange = { readonly position: number; readonly data: Bytes } | { readonly length: number };

export interface DirectoryChange {
  /** Null removes the name. */
  readonly set: readonly (readonly [name: string, inode: string | null])[];
  /** The two halves of a rename between directories have the same number. */
  readonly pair?: number;
}

interface Node<TContent, TChange> {
  readonly content: TContent;
  readonly mode: number;
  readonly mtime: number;
  readonly ctime: number;
  readonly birthtime: number;
  /** Absent if all is synced. `changes` lead from `synced` to `content`. */
  readonly unsynced?: { readonly synced: TContent; readonly changes: readonly TChange[] };
}

export type File = Node<Bytes, FileChange>;
export type Directory = Node<Entries, DirectoryChange>;
export type Inode = File | Directory;

export interface Handle {
  readonly inode: string;
  readonly flags: number;
  readonly position: number;
}

export interface Volume {
  /** By the path at which each was made, not by a counter: the order of unrelated calls then leaves no trace. */
  readonly inodes: Readonly<Record<string, Inode>>;
  /** By `OWNER FD`. */
  readonly handles: Readonly<Record<string, Handle>>;
}

export const isDirectory = (inode: Inode): inode is Directory => typeof inode.content !== 'string';

export const madeAt = (now: number) => ({ mtime: now, ctime: now, birthtime: now });

export const EMPTY_VOLUME: Volume = {
  inodes: {
    [ROOT]: { content: [['tmp', TMPDIR]], mode: 0o755, ...madeAt(START_TIME) },
    [TMPDIR]: { content: [], mode: 0o1777, ...madeAt(START_TIME) },
  },
  handles: {},
};

export function changedFile(content: Bytes, change: FileChange): Bytes {
  if ('length' in change) return content.slice(0, change.length).padEnd(change.length, '\0');
  const { position, data } = change;
  return content.slice(0, position).padEnd(position, '\0') + data + content.slice(position + data.length);
}

export function changedEntries(entries: Entries, { set }: DirectoryChange): Entries {
  const kept = entries.filter(([name]) => !set.some(([changed]) => changed === name));
  const added = set.flatMap(([name, inode]) => (inode === null ? [] : [[name, inode] as const]));
  return [...kept, ...added].sort(([first], [second]) => (first < second ? -1 : 1));
}

export function withInode(volume: Volume, key: string, inode: Inode): Volume {
  return { ...volume, inodes: { ...volume.inodes, [key]: inode } };
}

/** A change to anything but an inode's content. */
export function amended(
  volume: Volume,
  key: string,
  now: number,
  fields: { mode?: number; mtime?: number } = {},
): Volume {
  return withInode(volume, key, { ...volume.inodes[key], ...fields, ctime: now });
}

function logged<TContent, TChange>(node: Node<TContent, TChange>, change: TChange): Node<TContent, TChange> {
  const { synced, changes } = node.unsynced ?? { synced: node.content, changes: [] };
  return { ...node, unsynced: { synced, changes: [...changes, change] } };
}

export function changeFile(volume: Volume, key: string, change: FileChange, now: number): Volume {
  const file = volume.inodes[key] as File;
  const content = changedFile(file.content, change);
  const isIdle = 'length' in change && content === file.content;
  return withInode(volume, key, { ...(isIdle ? file : logged(file, change)), content, mtime: now, ctime: now });
}

export function changeDirectory(volume: Volume, key: string, change: DirectoryChange, now: number): Volume {
  const directory = volume.inodes[key] as Directory;
  const content = changedEntries(directory.content, change);
  return withInode(volume, key, { ...logged(directory, change), content, mtime: now, ctime: now });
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
  return isDirectory(inode) ? syncEntries(volume, key, Infinity) : withInode(volume, key, settled(inode));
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

export function syncAll(volume: Volume): Volume {
  const inodes = Object.entries(volume.inodes).map(([key, inode]) => [key, inode.unsynced ? settled(inode) : inode]);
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
