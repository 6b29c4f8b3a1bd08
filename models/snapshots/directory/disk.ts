import { compareNames, isCandidate, isScratch } from '../rules/names.ts';
import { type Body, decodes, type Stamp } from '../rules/snapshot.ts';

/** One length for all bodies is the worst case for the re-check, which then has only the mtime to go by. */
export const DEFAULT_BYTES = 1000;

/** Half of a body. A file decodes only if it holds both halves from one source. */
export interface Part {
  readonly source: string;
  readonly body: Body;
  readonly bytes: number;
}

export interface Inode {
  /** Chosen by its creator, so that the order of creation does not tell equal states apart. */
  readonly id: string;
  /** What `stat` calls it, on a disk that uses numbers again. */
  readonly number: number | null;
  /** Null is a hole, left by a write beyond the end. */
  readonly parts: readonly (Part | null)[];
  readonly mtime: number;
  /** Without a stamp, `stat` fails. */
  readonly stamped: boolean;
  /** Its bytes would survive a power loss. */
  readonly synced: boolean;
}

export interface Link {
  readonly name: string;
  readonly inode: string;
}

export interface Handle {
  readonly owner: string;
  readonly inode: string;
  /** In parts. */
  readonly offset: number;
  /** A closed handle stays until the rename, to tell a property that the file is still wanted. */
  readonly closed?: true;
}

/**
 * What a stamp says of the inode. A `reused` number is given out again once its file is gone. A `unique` one is not, which
 * is how it looks to a process that keeps open each file that it has judged.
 */
export type InodeNumbers = 'hidden' | 'reused' | 'unique';

export interface Disk {
  /** The directory's own name. */
  readonly folder: string;
  readonly now: number;
  /** The whole days that have truly passed, whatever the clock says. */
  readonly days: number;
  readonly inodeNumbers: InodeNumbers;
  readonly links: readonly Link[];
  readonly inodes: readonly Inode[];
  readonly handles: readonly Handle[];
  /** The names that would survive a power loss. Nobody syncs the directory, so no call changes them. */
  readonly durable: readonly Link[];
}

/** A name with what it leads to. */
export interface File {
  readonly name: string;
  readonly inode: string;
  readonly body: Body;
  readonly stamp: Stamp;
  readonly stamped: boolean;
  /** Some process has it open for writing. */
  readonly open: boolean;
  /** Its writer has yet to rename it or give up. */
  readonly wanted: boolean;
}

export type InitialFile = Pick<File, 'name' | 'body' | 'stamp' | 'stamped'>;

export function halfOf(source: string, body: Body, length: number): Part {
  return { source, body, bytes: length / 2 };
}

/** The inode of a file that was there from the start. */
export function initialInode(name: string): string {
  return `/${name}`;
}

export function diskWith(files: readonly InitialFile[], folder: string, inodeNumbers: InodeNumbers = 'hidden'): Disk {
  const links = files.map(({ name }) => ({ name, inode: initialInode(name) }));
  const inodes = files.map(({ name, body, stamp, stamped }, index) => {
    const half = halfOf(initialInode(name), body, stamp.length);
    const number = inodeNumbers === 'reused' ? index + 1 : null;
    return { id: half.source, number, parts: [half, half], mtime: stamp.mtime, stamped, synced: true };
  });
  const disk = tidy({
    folder,
    now: 0,
    days: 0,
    inodeNumbers,
    links,
    inodes,
    handles: [],
    durable: [],
  });
  return { ...disk, durable: disk.links };
}

/** Sorts, and frees the inodes to which nothing leads. */
export function tidy(disk: Disk): Disk {
  const used = new Set([...disk.links, ...disk.handles, ...disk.durable].map(({ inode }) => inode));
  return {
    ...disk,
    links: disk.links.toSorted((a, b) => compareNames(a.name, b.name)),
    inodes: disk.inodes.filter(({ id }) => used.has(id)).sort((a, b) => compareNames(a.id, b.id)),
    handles: disk.handles.toSorted((a, b) => compareNames(a.owner, b.owner)),
  };
}

/** The lowest that no name or handle leads to. */
export function freeNumber({ links, handles, inodes }: Disk): number {
  const live = new Set([...links, ...handles].map(({ inode }) => inode));
  const taken = inodes.filter(({ id }) => live.has(id)).map(({ number }) => number);
  let number = 1;
  while (taken.includes(number)) number++;
  return number;
}

export function changeInode(disk: Disk, id: string, change: (inode: Inode) => Partial<Inode>): Disk {
  return { ...disk, inodes: disk.inodes.map((inode) => (inode.id === id ? { ...inode, ...change(inode) } : inode)) };
}

function bodyOf({ parts }: Inode): Body {
  const [first, second] = parts;
  return parts.length === 2 && first && first.source === second?.source ? first.body : { kind: 'torn' };
}

function lengthOf({ parts }: Inode): number {
  const holeBytes = parts.at(-1)?.bytes ?? 0;
  return Math.ceil(parts.reduce((sum, part) => sum + (part?.bytes ?? holeBytes), 0));
}

export function fileAt(disk: Disk, name: string): File | undefined {
  const link = disk.links.find((candidate) => candidate.name === name);
  const inode = link && disk.inodes.find(({ id }) => id === link.inode);
  if (!inode) return undefined;
  return {
    name,
    inode: inode.id,
    body: bodyOf(inode),
    stamp: {
      length: lengthOf(inode),
      mtime: inode.mtime,
      ...(disk.inodeNumbers !== 'hidden' && { inode: inode.number ?? inode.id }),
    },
    stamped: inode.stamped,
    open: disk.handles.some((handle) => handle.inode === inode.id && !handle.closed),
    wanted: disk.handles.some((handle) => handle.inode === inode.id),
  };
}

/** In name order, with those outside the directory. */
export function filesOf(disk: Disk): File[] {
  return disk.links.flatMap(({ name }) => fileAt(disk, name) ?? []);
}

/** Scratch files that no running writer will rename. */
export function abandonedScratch(disk: Disk): File[] {
  return filesOf(disk).filter(({ name, wanted }) => isScratch(name) && !wanted);
}

export function corruptible(disk: Disk): string[] {
  return filesOf(disk).flatMap(({ name, body }) => (isCandidate(name) && decodes(body) ? name : []));
}

/** Bit rot: the stamp and the header stay as they were. */
export function corrupt(disk: Disk, name: string): Disk {
  const file = fileAt(disk, name);
  if (!file) return disk;
  const body: Body = { kind: 'bad-hash', cutoff: file.body.cutoff };
  return changeInode(disk, file.inode, ({ parts }) => ({ parts: parts.map((part) => part && { ...part, body }) }));
}

/** Unsynced bytes are lost. The changes to names are all lost or, if the journal got there first, all kept. */
export function losePower(disk: Disk, names: 'lost' | 'kept'): Disk {
  const links = names === 'lost' ? disk.durable : disk.links;
  const inodes = disk.inodes.map((inode) => (inode.synced ? inode : { ...inode, parts: [], synced: true }));
  return tidy({ ...disk, links, durable: links, inodes, handles: [] });
}
