// What each call on the disk reads and writes. It names what a path leads to, and each entry on the way there, so two
// names of one file conflict, and so does a call with the renaming of a directory above it.
import type { Footprint } from '../../kernel/footprint.ts';
import { FILE_TIMES, type HostContext } from '../host/host.ts';
import type { DiskCall } from './calls.ts';
import { canWrite, FLAGS, flagBits } from './flags.ts';
import { Errno, type Location, locate } from './lookup.ts';
import type { FileRequest } from './routines.ts';
import { accessed, isDirectory, type Volume } from './volume.ts';

type DiskContext = HostContext & { readonly volume: Volume; readonly syncsCanFail?: boolean };

const entry = (directory: string, name: string): string => `entry ${directory} ${name}`;
/** A file's content or a directory's listing, with its attributes. */
const inode = (key: string): string => `inode ${key}`;
/** How many names an inode has. */
const names = (key: string): string => `names ${key}`;
/** A new inode gets the number of an earlier one at its path, unless that is still open. */
const number = (key: string): string => `number ${key.replace(/(#\d+)+$/, '')}`;
/** The order of unsynced changes, and the renames that tie one directory's to another's. */
const UNSYNCED = 'unsynced';

class Touched {
  readonly reads: string[] = [];
  readonly writes: string[] = [];
  readonly updates: string[] = [];
  readonly owned: string[] = [];
  readonly stamps: string[] = [];
  readonly #context: DiskContext;

  constructor(context: DiskContext) {
    this.#context = context;
  }

  /** Undefined if the way there is broken. */
  find(path: string, follows: boolean): Location | undefined {
    try {
      return locate(this.#context.volume, path, follows, (directory, name) => this.reads.push(entry(directory, name)));
    } catch (error) {
      if (error instanceof Errno) return undefined;
      throw error;
    }
  }

  /** What is at a path: a symbolic link there, and what it leads to. A call may act on either. */
  findBoth(path: string): Location[] {
    const own = this.find(path, false);
    const isLink = own?.key !== undefined && this.#context.volume.inodes[own.key].special === 'link';
    return [own ?? [], (isLink && this.find(path, true)) || []].flat();
  }

  read(key: string): void {
    this.reads.push(inode(key), names(key));
  }

  /** Reading may set the atime. */
  access(key: string): void {
    const { volume, now } = this.#context;
    this.reads.push(inode(key));
    this.stamps.push(FILE_TIMES);
    if (accessed(volume, key, now) !== volume) this.writes.push(inode(key));
  }

  write(key: string): void {
    this.writes.push(inode(key));
    this.#change();
  }

  /** Gives, takes or replaces a name. */
  setEntry({ parent, name, key, path }: Location): void {
    this.writes.push(entry(parent, name));
    if (key === undefined) this.writes.push(number(path));
    else this.reads.push(number(key));
    this.updates.push(inode(parent));
    if (key !== undefined) this.rename(key);
    this.#change();
  }

  /** The inode gains or loses a name. Its ctime is set, and a directory may have to be empty. */
  rename(key: string): void {
    const { volume, now } = this.#context;
    this.writes.push(names(key));
    if (isDirectory(volume.inodes[key]) || volume.inodes[key].ctime !== now) this.writes.push(inode(key));
  }

  #change(): void {
    this.stamps.push(FILE_TIMES);
    if (this.#context.lossesLeft > 0) this.writes.push(UNSYNCED);
  }
}

function touchOpen(touched: Touched, call: DiskCall & { call: 'open' }): void {
  const flags = flagBits(call.flags) ?? 0;
  for (const at of touched.findBoth(call.path)) {
    if (at.key === undefined && flags & FLAGS.O_CREAT) touched.setEntry(at);
    if (at.key === undefined) continue;
    touched.reads.push(number(at.key));
    if (flags & FLAGS.O_TRUNC && !(flags & FLAGS.O_EXCL && flags & FLAGS.O_CREAT)) touched.write(at.key);
  }
}

function touchHandle(
  touched: Touched,
  context: DiskContext,
  name: string,
  { call, part }: Extract<DiskCall, { fd: number }> & { part?: true },
): void {
  const handle = context.volume.handles[name];
  if (!handle) return;
  const { inode: key, writing } = handle;
  if (call === 'close') touched.reads.push(number(key));
  if (call === 'read') touched.access(key);
  // Of what this gives as a part of `readFile`, only the size is used.
  else if (call === 'fstat' && part) touched.reads.push(inode(key));
  else if (call === 'fstat') touched.read(key);
  else if (call === 'close' ? writing : call !== 'fsync' || context.lossesLeft > 0 || context.syncsCanFail)
    touched.write(key);
}

function touchPath(touched: Touched, call: Exclude<DiskCall, { fd: number }>): void {
  const found = touched.findBoth(call.path);
  const keys = found.flatMap(({ key }) => key ?? []);
  const [at] = found;
  // The entries say what is there, and of which kind. Only the right to run a file depends on more.
  if ('kindOnly' in call || (call.call === 'access' && !((call.mode ?? 0) & 1))) return;
  switch (call.call) {
    case 'rename':
    case 'link': {
      const target = touched.find(call.to, false);
      if (at?.key === undefined || !target) return;
      touched.setEntry(target);
      if (call.call === 'rename') touched.setEntry(at);
      for (const key of keys) touched.rename(key);
      return;
    }
    case 'mkdir':
    case 'symlink':
      if (at && at.key === undefined) touched.setEntry(at);
      return;
    case 'unlink':
    case 'rmdir':
      if (at?.key !== undefined) touched.setEntry(at);
      return;
    case 'realpath':
    case 'readlink':
      return;
    default:
      for (const key of keys) {
        if (call.call === 'readdir') touched.access(key);
        else if (call.call === 'stat' || call.call === 'lstat' || call.call === 'access') touched.read(key);
        else touched.write(key);
      }
  }
}

export function footprintOfCall(context: DiskContext, call: DiskCall, owner: string): Footprint {
  const touched = new Touched(context);
  if (!('fd' in call)) touchPath(touched, call);
  else {
    touched.owned.push(`handle ${owner} ${call.fd}`);
    if (call.call === 'open') touchOpen(touched, call);
    else touchHandle(touched, context, `${owner} ${call.fd}`, call);
  }
  return { ...touched };
}

const LOOKS = 'stat lstat fstat access realpath readlink readdir readdirAll listUnsorted fsync'.split(' ');

/** A read without a position moves its handle's. */
export function changes(request: DiskCall | FileRequest): boolean {
  if (request.call === 'read') return request.position === undefined;
  if (request.call !== 'open' && request.call !== 'using') return !LOOKS.includes(request.call);
  const flags = flagBits(request.flags) ?? 0;
  return canWrite(flags) || (flags & (FLAGS.O_CREAT | FLAGS.O_TRUNC)) !== 0;
}

/** A process's files close as it ends. */
export function footprintOfEnd({ handles }: Volume, owner: string): Footprint {
  const own = Object.entries(handles).filter(([name]) => name.slice(0, name.lastIndexOf(' ')) === owner);
  return {
    reads: own.map(([, handle]) => number(handle.inode)),
    // A write that is under way is left half done, where another call would have ended it.
    writes: own.flatMap(([, handle]) => (handle.writing ? inode(handle.inode) : [])),
  };
}
