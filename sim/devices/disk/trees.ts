// Node's functions that walk directories, as routines.
import type { Answer, Routine as DeviceRoutine, Failure } from '../device.ts';
import type { DirectoryEntry, DiskCall, Kind, Stat } from './calls.ts';

export interface Removal {
  readonly call: 'rm';
  readonly path: string;
  readonly recursive: boolean;
  readonly force: boolean;
  /** Node removes a directory's entries all at once, except in `rmSync`. */
  readonly together: boolean;
  /** How often a directory that has been filled again is tried again. */
  readonly retries: number;
  /** For a recursive `rmdir`, which takes only a directory or, in its promise form, a link to one. */
  readonly only?: 'directory' | 'directory or link';
}

export interface Walk {
  readonly call: 'readdirAll';
  readonly path: string;
  readonly followsLinks: boolean;
  /** Whether the directory that was found last is gone through first. */
  readonly newestFirst: boolean;
}

export interface Making {
  readonly call: 'mkdirAll';
  readonly path: string;
  readonly mode?: number;
  /** `mkdirSync` reports a broken link on the way as ENOENT, and the other forms as ENOTDIR. */
  readonly isSync?: boolean;
}

export type TreeRequest = Making | { readonly call: 'listUnsorted'; readonly path: string } | Walk | Removal;

/** A directory, by its path from where the walk began, with its entries. */
export type Listing = readonly [directory: string, entries: readonly DirectoryEntry[]];

type Routine<TValue = unknown> = DeviceRoutine<DiskCall, TValue>;

const codeOf = (failure: unknown): string => (failure as Failure).code;
const inside = (directory: string, name: string): string => `${directory.replace(/\/$/, '')}/${name}`;

/** Gives a call's failure, where a `yield` would throw it. */
export function* attempt(call: DiskCall): Routine<Answer> {
  try {
    return { value: yield call };
  } catch (failure) {
    return { error: failure as Failure };
  }
}

function* leadsToDirectory(path: string): Routine<boolean> {
  return ((yield* attempt({ call: 'stat', path, kindOnly: true })).value as Stat | undefined)?.kind === 'directory';
}

/** Returns the first directory that it made. */
export function* mkdirAll({ path, mode, isSync }: Making): Routine<string | undefined> {
  const wanted = [path];
  let first: string | undefined;
  for (let next = wanted.pop(); next !== undefined; next = wanted.pop()) {
    const { error } = yield* attempt({ call: 'mkdir', path: next, mode });
    if (!error) first ??= next;
    else if (error.code === 'ENOENT' && next !== '') wanted.push(next, next.replace(/\/+[^/]+\/*$/, '') || '/');
    else if (error.code !== 'EEXIST') throw error;
    else {
      const found = yield* attempt({ call: 'stat', path: next, kindOnly: true });
      if ((found.value as Stat | undefined)?.kind === 'directory') continue;
      throw { ...error, code: wanted.length > 0 && !(isSync && found.error) ? 'ENOTDIR' : (found.error ?? error).code };
    }
  }
  return first;
}

export function* readdirAll({ path, followsLinks, newestFirst }: Walk): Routine<Listing[]> {
  const found: Listing[] = [];
  const waiting: Listing[] = [['', (yield { call: 'readdir', path }) as DirectoryEntry[]]];
  while (waiting.length > 0) {
    const listing = (newestFirst ? waiting.pop() : waiting.shift()) as Listing;
    found.push(listing);
    for (const [name, kind] of listing[1]) {
      const below = listing[0] ? `${listing[0]}/${name}` : name;
      const at = inside(path, below);
      if (kind === 'directory' || (kind === 'link' && followsLinks && (yield* leadsToDirectory(at)))) {
        waiting.push([below, (yield { call: 'readdir', path: at }) as DirectoryEntry[]]);
      }
    }
  }
  return found;
}

/** A file system lists a directory in an order of its own. In these two orders, every two entries come both ways round. */
export function* listUnsorted({ path }: { path: string }): Routine {
  function* sorted(): Routine {
    return yield { call: 'readdir', path };
  }
  return yield { whole: { call: 'readdir', path, reversed: true }, parts: sorted() };
}

function* empty(path: string, removal: Removal): Routine<void> {
  const entries = (yield { call: 'readdir', path }) as DirectoryEntry[];
  const removals = entries.map(([name, kind]) => remove(inside(path, name), kind, removal));
  if (removal.together) yield removals;
  else for (const one of removals) yield* one;
}

function* remove(path: string, kind: Kind, removal: Removal): Routine {
  for (let tries = 0; ; tries++) {
    try {
      if (kind !== 'directory') return yield { call: 'unlink', path };
      if (tries === 0 || removal.together) yield* empty(path, removal);
      return yield { call: 'rmdir', path };
    } catch (failure) {
      if (codeOf(failure) === 'ENOENT') return;
      if (codeOf(failure) !== 'ENOTEMPTY' || tries === removal.retries) throw failure;
    }
  }
}

export function* rm(removal: Removal): Routine {
  const { path, recursive, force, only } = removal;
  const { value, error } = yield* attempt({ call: 'lstat', path, kindOnly: true });
  if (error && force && error.code === 'ENOENT') return;
  if (error) throw error;
  const { kind } = value as Stat;
  if (kind === 'directory' && !recursive) throw { code: 'ERR_FS_EISDIR', syscall: 'rm', path } satisfies Failure;
  const target =
    kind === 'link' && only === 'directory or link'
      ? ((yield { call: 'stat', path, kindOnly: true }) as Stat).kind
      : kind;
  if (only && target !== 'directory') return yield { call: 'rmdir', path };
  yield* remove(path, kind, removal);
}
