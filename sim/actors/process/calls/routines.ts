// Node's functions that make several system calls. They run outside the program's code, so the order in which two of
// them advance leaves no trace in a process's history: only their answers do.
import type { Answer, Bytes, DeviceCall, DirectoryEntry, Failure, Stat, Syscall } from './calls.ts';
import { FLAGS } from './flags.ts';

interface Opening {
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

export type OnFile = Syscall | ReadAll;

export type Request =
  | DeviceCall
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

/** Calls that may also be made as one, which is what they come to if nothing falls between them. It keeps runs short. */
interface Divisible {
  readonly whole: DeviceCall;
  readonly parts: Routine;
}

type Yielded = DeviceCall | Divisible | Routine[];

/** Yields a call, or routines to run side by side. A call's failure is thrown into it. */
type Routine<TValue = unknown> = Generator<Yielded, TValue, unknown>;

/** The most that Node reads in one call of a file whose size it knows. */
const SIZED_CHUNK = 512 * 1024;
const PARTS = ' parts';

export const isPart = (branch: string): boolean => branch.endsWith(PARTS);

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

function* sequence(calls: readonly (DeviceCall | ReadAll)[]): Routine {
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

function* rm({ path, recursive, force, together }: Extract<Request, { call: 'rm' }>): Routine<void> {
  const lstat = sequence([{ call: 'lstat', path }]);
  const stat = (yield* force ? ignoring('ENOENT', lstat) : lstat) as Stat | undefined;
  if (stat?.directory && !recursive) throw { code: 'ERR_FS_EISDIR', syscall: 'rm', path } satisfies Failure;
  if (stat) yield* ignoring('ENOENT', remove(path, stat.directory, together));
}

function routineOf(request: Request): Routine {
  switch (request.call) {
    case 'using':
      return using(request, sequence(request.calls));
    case 'sequence':
      return sequence(request.calls);
    case 'copyFile':
      return copyFile(request.from, request.to);
    case 'mkdirAll':
      return mkdirAll(request.path, request.mode);
    case 'readdirAll':
      return readdirAll(request.path);
    case 'rm':
      return rm(request);
    default:
      return sequence([request]);
  }
}

/** The answers that a request's calls have had, for each of its branches that run side by side. */
export type Trails = Readonly<Record<string, readonly Answer[]>>;

export interface Progress {
  /** The calls that may be made next. None once the request has its answer. */
  readonly next: readonly { readonly branch: string; readonly call: DeviceCall }[];
  readonly answer?: Answer;
  /** What the parts of a divisible call have just come to. */
  readonly gathered?: Answer;
}

function followParts({ whole, parts }: Divisible, trails: Trails, branch: string): Progress {
  const { next, answer } = follow(parts, trails, branch + PARTS);
  return { next: branch + PARTS in trails ? next : [{ branch, call: whole }, ...next], gathered: answer };
}

function follow(routine: Routine, trails: Trails, branch: string): Progress {
  const answers = (trails[branch] ?? []).values();
  let last: Answer = {};
  for (let turn = 0; ; turn++) {
    let step: IteratorResult<Yielded>;
    try {
      step = last.error ? routine.throw(last.error) : routine.next(last.value);
    } catch (error) {
      if (error instanceof Error) throw error;
      return { next: [], answer: { error: error as Failure } };
    }
    if (step.done) return { next: [], answer: step.value === undefined ? {} : { value: step.value } };
    if (Array.isArray(step.value)) {
      const branches: Progress[] = step.value.map((inner, index) =>
        follow(inner, trails, `${branch}.${turn}.${index}`),
      );
      const next = branches.flatMap((progress) => progress.next);
      if (next.length > 0) return { next };
      last = branches.find(({ answer }) => answer?.error)?.answer ?? {};
    } else {
      const known = answers.next();
      if (!known.done) last = known.value;
      else if ('parts' in step.value) return followParts(step.value, trails, branch);
      else return { next: [{ branch, call: step.value }] };
    }
  }
}

export function progressOf(request: Request, trails: Trails): Progress {
  return follow(routineOf(request), trails, '0');
}

export function withAnswer(request: Request, trails: Trails, branch: string, answer: Answer): Trails {
  const longer = { ...trails, [branch]: [...(trails[branch] ?? []), answer] };
  const gathered = isPart(branch) && progressOf(request, longer).gathered;
  if (!gathered) return longer;
  // The parts are forgotten, so both ways to one answer are one state.
  const { [branch]: _, ...others } = trails;
  return withAnswer(request, others, branch.slice(0, -PARTS.length), gathered);
}
