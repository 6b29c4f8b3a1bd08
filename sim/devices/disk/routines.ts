// Node's functions that make several system calls. They run outside the program's code, so the order in which two of
// them advance leaves no trace in a process's history: only their answers do.
import type { Bytes, Device, Routine as DeviceRoutine, Failure } from '../device.ts';
import type { DirectoryEntry, DiskCall, Stat } from './calls.ts';
import { FLAGS } from './flags.ts';

export interface Opening {
  readonly path: string;
  readonly fd: number;
  readonly flags: string | number;
  readonly mode?: number;
}

/** Reads to the end of a file. If `sized`, only as far as `fstat` has said that it goes. */
export interface ReadAll {
  readonly call: 'readAll';
  readonly fd: number;
  readonly path: string;
  readonly sized: boolean;
  /** The most that one call reads, while the size is not known. */
  readonly chunk: number;
}

export type OnFile = DiskCall | ReadAll;

export type FileRequest =
  /** Opens a file, makes the calls on it, and closes it. Its value is that of the first call. */
  | ({ readonly call: 'using'; readonly calls: readonly OnFile[] } & Opening)
  | { readonly call: 'sequence'; readonly calls: readonly OnFile[] }
  | { readonly call: 'copyFile'; readonly from: Opening; readonly to: Opening }
  | { readonly call: 'mkdirAll'; readonly path: string; readonly mode?: number }
  | { readonly call: 'readdirAll'; readonly path: string }
  | {
      readonly call: 'rm';
      readonly path: string;
      readonly recursive: boolean;
      readonly force: boolean;
      /** Node removes a directory's entries all at once, except in `rmSync`. */
      readonly together: boolean;
    };

type Routine<TValue = unknown> = DeviceRoutine<DiskCall, TValue>;

/** The most that Node reads in one call of a file whose size it knows. */
const SIZED_CHUNK = 512 * 1024;

const codeOf = (failure: unknown): string => (failure as Failure).code;
const inside = (directory: string, name: string): string => `${directory.replace(/\/$/, '')}/${name}`;

function* readInParts({ fd, path, sized, chunk }: ReadAll): Routine<Bytes> {
  const size = sized ? ((yield { call: 'fstat', fd, path }) as Stat).size : 0;
  for (let data = ''; ; ) {
    const length = size > 0 ? Math.min(size - data.length, SIZED_CHUNK) : chunk;
    const part = (yield { call: 'read', fd, path, length }) as Bytes;
    data += part;
    if (part === '' || data.length === size) return data;
  }
}

function* sequence(calls: readonly OnFile[]): Routine {
  const values: unknown[] = [];
  for (const call of calls) {
    if (call.call !== 'readAll') values.push(yield call);
    else values.push(yield { whole: { call: 'read', fd: call.fd, path: call.path }, parts: readInParts(call) });
  }
  return values[0];
}

function* using({ path, fd, flags, mode }: Opening, body: Routine): Routine {
  yield { call: 'open', path, fd, flags, mode };
  try {
    return yield* body;
  } finally {
    yield { call: 'close', path, fd };
  }
}

/** As libuv does: the target is opened whole, in case it is the source, and is removed if the copy fails. */
function* copyFile(from: Opening, to: Opening): Routine<void> {
  let began = false;
  function* fill(source: Stat): Routine {
    const { fd, path } = to;
    const target = (yield { call: 'fstat', fd, path }) as Stat;
    if (target.ino === source.ino) return;
    began = true;
    if (target.size > 0) yield { call: 'ftruncate', fd, path, length: 0 };
    if (target.mode !== source.mode) yield { call: 'fchmod', fd, path, mode: source.mode };
    const data = (yield { call: 'read', fd: from.fd, path: from.path }) as Bytes;
    if (data !== '') yield { call: 'write', fd, path, data };
  }
  function* copy(): Routine<void> {
    const source = (yield { call: 'fstat', fd: from.fd, path: from.path }) as Stat;
    yield* using(
      { ...to, flags: (to.flags as number) | FLAGS.O_WRONLY | FLAGS.O_CREAT, mode: source.mode },
      fill(source),
    );
  }
  try {
    yield* using(from, copy());
  } catch (failure) {
    if (began) yield* ignoring(undefined, sequence([{ call: 'unlink', path: to.path }]));
    throw { code: codeOf(failure), syscall: 'copyfile', path: from.path, dest: to.path } satisfies Failure;
  }
}

/** Swallows failures with this code, or with any. */
function* ignoring(code: string | undefined, routine: Routine): Routine {
  try {
    return yield* routine;
  } catch (failure) {
    if (code !== undefined && codeOf(failure) !== code) throw failure;
  }
}

/** Returns the first directory that it made. */
function* mkdirAll(path: string, mode: number | undefined): Routine<string | undefined> {
  const wanted = [path];
  let first: string | undefined;
  for (let next = wanted.pop(); next !== undefined; next = wanted.pop()) {
    try {
      yield { call: 'mkdir', path: next, mode };
      first ??= next;
    } catch (failure) {
      const parent = next.replace(/\/+[^/]+\/*$/, '') || '/';
      if (codeOf(failure) === 'ENOENT' && next !== '') wanted.push(next, parent);
      else if (codeOf(failure) !== 'EEXIST') throw failure;
      else if (!((yield { call: 'stat', path: next }) as Stat).directory) throw failure;
    }
  }
  return first;
}

/** Returns each directory, by its path from `path`, with its entries. */
function* readdirAll(path: string): Routine {
  const found: [string, readonly DirectoryEntry[]][] = [];
  const directories = [''];
  for (const directory of directories) {
    const entries = (yield { call: 'readdir', path: directory ? inside(path, directory) : path }) as DirectoryEntry[];
    found.push([directory, entries]);
    for (const [name, isDirectory] of entries)
      if (isDirectory) directories.push(directory ? `${directory}/${name}` : name);
  }
  return found;
}

function* remove(path: string, isDirectory: boolean, together: boolean): Routine {
  if (!isDirectory) return yield { call: 'unlink', path };
  const entries = (yield { call: 'readdir', path }) as DirectoryEntry[];
  const removals = entries.map(([name, directory]) =>
    ignoring('ENOENT', remove(inside(path, name), directory, together)),
  );
  if (together) yield removals;
  else for (const removal of removals) yield* removal;
  yield { call: 'rmdir', path };
}

function* rm({ path, recursive, force, together }: Extract<FileRequest, { call: 'rm' }>): Routine<void> {
  const lstat = sequence([{ call: 'lstat', path }]);
  const stat = (yield* force ? ignoring('ENOENT', lstat) : lstat) as Stat | undefined;
  if (stat?.directory && !recursive) throw { code: 'ERR_FS_EISDIR', syscall: 'rm', path } satisfies Failure;
  if (stat) yield* ignoring('ENOENT', remove(path, stat.directory, together));
}

export const routines: Device<unknown, DiskCall, FileRequest>['routines'] = {
  using: (request) => using(request, sequence(request.calls)),
  sequence: ({ calls }) => sequence(calls),
  copyFile: ({ from, to }) => copyFile(from, to),
  mkdirAll: ({ path, mode }) => mkdirAll(path, mode),
  readdirAll: ({ path }) => readdirAll(path),
  rm,
};
