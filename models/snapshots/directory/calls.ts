import { isCandidate, isChild, resolvePath } from '../rules/names.ts';
import type { Body, Stamp } from '../rules/snapshot.ts';
import {
  changeInode,
  type Disk,
  type File,
  fileAt,
  filesOf,
  freeNumber,
  type Handle,
  type Part,
  tidy,
} from './disk.ts';

/** A process has at most one file open, so its id names the handle. */
export type FileCall = {
  by: string;
  /** For the properties: the inode that the caller means to remove, if it judged that superseded. */
  superseded?: string;
} & (
  | { type: 'create'; path: string; inode: string }
  | { type: 'write'; part: Part }
  | { type: 'fsync' }
  | { type: 'rename'; path: string; to: string; noReplace?: true }
  | { type: 'list' }
  | { type: 'stat'; path: string }
  | { type: 'read'; path: string }
  | { type: 'unlink'; path: string }
);

export interface Result {
  readonly error?: 'ENOENT' | 'EEXIST' | 'EBADF' | 'EACCES' | 'ENOTSUP' | 'EIO';
  readonly names?: readonly string[];
  readonly stamp?: Stamp;
  /** The clock, with a stamp. */
  readonly now?: number;
  readonly body?: Body;
  /** With a body: whether the file has a stamp. */
  readonly stamped?: boolean;
  /** What only a property may see. */
  readonly ghost?: {
    /** The file that the path led to. */
    readonly file?: File;
    /** With a file: the days that have passed. */
    readonly days?: number;
    /** With a listing: the snapshot files that have a stamp. */
    readonly listed?: readonly File[];
    /** What the call would have met if nothing had ever been deleted. */
    readonly deleted?: readonly DeletedFile[];
  };
}

export interface DeletedFile extends Pick<File, 'name' | 'inode' | 'body'> {
  /** It went because this very file was judged superseded. */
  readonly superseded: boolean;
}

export interface Performed {
  readonly disk: Disk;
  readonly result: Result;
}

export function release(disk: Disk, owner: string): Disk {
  return tidy({ ...disk, handles: disk.handles.filter((handle) => handle.owner !== owner) });
}

function without(disk: Disk, ...names: string[]): Disk['links'] {
  return disk.links.filter(({ name }) => !names.includes(name));
}

/** Opens with O_CREAT | O_TRUNC: a name that exists keeps its inode, and with it every other handle on it. */
function create(disk: Disk, owner: string, name: string, id: string): Disk {
  const existing = fileAt(disk, name);
  const empty = { parts: [], mtime: disk.now, synced: false };
  const number = disk.inodeNumbers === 'reused' ? freeNumber(disk) : null;
  const made = existing
    ? changeInode(disk, existing.inode, () => empty)
    : {
        ...disk,
        links: [...disk.links, { name, inode: id }],
        inodes: [...disk.inodes, { id, number, stamped: true, ...empty }],
      };
  return tidy({ ...made, handles: [...made.handles, { owner, inode: existing?.inode ?? id, offset: 0 }] });
}

function throughHandle(disk: Disk, call: Extract<FileCall, { type: 'write' | 'fsync' }>): Performed {
  const handle = disk.handles.find(({ owner }) => owner === call.by);
  if (!handle || handle.closed) return { disk, result: { error: 'EBADF' } };
  const { inode, offset } = handle;
  const changed = changeInode(disk, inode, ({ parts }) => {
    if (call.type === 'fsync') return { synced: true };
    const written = Array.from({ length: Math.max(parts.length, offset + 1) }, (_, index) => parts[index] ?? null);
    return { parts: written.with(offset, call.part), mtime: disk.now, synced: false };
  });
  const after: Handle = call.type === 'fsync' ? { ...handle, closed: true } : { ...handle, offset: offset + 1 };
  return { disk: { ...changed, handles: disk.handles.with(disk.handles.indexOf(handle), after) }, result: {} };
}

function byPath(disk: Disk, call: Extract<FileCall, { type: 'rename' | 'stat' | 'read' | 'unlink' }>): Performed {
  const file = fileAt(disk, resolvePath(call.path, disk.folder));
  if (!file) return { disk, result: { error: 'ENOENT' } };
  const answer = (result: Result, links = disk.links): Performed => ({
    disk: tidy({ ...disk, links }),
    result: { ...result, ghost: { file, days: disk.days } },
  });
  switch (call.type) {
    case 'rename':
      if (call.noReplace && fileAt(disk, call.to)) return answer({ error: 'EEXIST' });
      return answer({}, [...without(disk, file.name, call.to), { name: call.to, inode: file.inode }]);
    case 'stat':
      return answer(file.stamped ? { stamp: file.stamp, now: disk.now } : { error: 'ENOTSUP' });
    case 'read':
      return answer(file.body.kind === 'unreadable' ? { error: 'EACCES' } : { body: file.body, stamped: file.stamped });
    case 'unlink':
      return answer({}, without(disk, file.name));
  }
}

/** POSIX's semantics, except that `fsync` also closes the file: no other process can see a close, so it needs no step. */
export function perform(disk: Disk, call: FileCall): Performed {
  switch (call.type) {
    case 'create':
      return { disk: create(release(disk, call.by), call.by, call.path, call.inode), result: {} };
    case 'write':
    case 'fsync':
      return throughHandle(disk, call);
    case 'list': {
      const listed = filesOf(disk).filter(({ name, stamped }) => isCandidate(name) && stamped);
      return { disk, result: { names: disk.links.map(({ name }) => name).filter(isChild), ghost: { listed } } };
    }
    case 'rename':
      return byPath(release(disk, call.by), call);
    default:
      return byPath(disk, call);
  }
}
