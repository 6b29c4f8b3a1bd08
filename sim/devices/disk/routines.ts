// Node's functions that make several system calls. They run outside the program's code, so the order in which two of
// them advance leaves no trace in a process's history: only their answers do.
import type { Bytes, Device, Routine as DeviceRoutine, Failure } from '../device.ts';
import type { DiskCall, Stat, WriteCall } from './calls.ts';
import { FLAGS, flagBits } from './flags.ts';
import { PAGE, SECTOR } from './pages.ts';
import { attempt, listUnsorted, mkdirAll, readdirAll, rm, type TreeRequest } from './trees.ts';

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
  | WriteCall
  | TreeRequest;

type Routine<TValue = unknown> = DeviceRoutine<DiskCall, TValue>;

/** The most that Node reads in one call of a file whose size it knows. */
const SIZED_CHUNK = 512 * 1024;

function* readInParts({ fd, path, sized, chunk }: ReadAll): Routine<Bytes> {
  const size = sized ? ((yield { call: 'fstat', fd, path, part: true }) as Stat).size : 0;
  for (let data = ''; ; ) {
    const length = size > 0 ? Math.min(size - data.length, SIZED_CHUNK) : chunk;
    const part = (yield { call: 'read', fd, path, length, part: true }) as Bytes;
    data += part;
    if (part === '' || data.length === size) return data;
  }
}

function* writeInParts(call: WriteCall): Routine<number> {
  let written = 0;
  while (written < call.data.length) written = (yield { ...call, part: true, written }) as number;
  return written;
}

/**
 * A write that may lie on several pages can also be made in parts. Where it starts is known only to the disk, unless
 * `from` says, and a sector's worth is then taken to lie on one page: otherwise each small write would cost more steps.
 */
function* write(call: WriteCall, from?: number): Routine {
  const room = from === undefined ? SECTOR : PAGE - (from % PAGE);
  return yield call.data.length > room ? { whole: call, parts: writeInParts(call) } : call;
}

/** `from` is where the first call writes, if that is known. */
function* sequence(calls: readonly OnFile[], from?: number): Routine {
  const values: unknown[] = [];
  for (const call of calls) {
    if (call.call === 'write') values.push(yield* write(call, values.length === 0 ? from : undefined));
    else if (call.call !== 'readAll') values.push(yield call);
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
    if (data !== '') yield* write({ call: 'write', fd, path, data }, 0);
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
    if (began) yield* attempt({ call: 'unlink', path: to.path });
    throw { code: (failure as Failure).code, syscall: 'copyfile', path: from.path, dest: to.path } satisfies Failure;
  }
}

export const routines: Device<unknown, DiskCall, FileRequest>['routines'] = {
  using(request) {
    const appends = (flagBits(request.flags) ?? 0) & FLAGS.O_APPEND;
    return using(request, sequence(request.calls, appends ? undefined : 0));
  },
  sequence: ({ calls }) => sequence(calls),
  write: (call) => write(call, call.position),
  copyFile: ({ from, to }) => copyFile(from, to),
  mkdirAll,
  readdirAll,
  listUnsorted,
  rm,
};
