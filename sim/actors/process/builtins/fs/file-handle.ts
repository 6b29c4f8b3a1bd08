// What `fs.promises.open` gives, and the functions of `fs.promises` that take it in the place of a path.
import type { EventEmitter } from 'node:events';
import { drive } from '../../runtime/async-function.ts';
import { awaiting, ForAwait, type Steps } from '../../runtime/async-iteration.ts';
import type { Exports } from '../../runtime/bundle.ts';
import { harmless } from '../../runtime/quiet.ts';
import { abortError, type Callable, type Realm } from '../../runtime/realm.ts';
import { complete, shapeFrom } from '../../runtime/support.ts';
import { booleanOf, optionsOf, spelledPath } from './arguments.ts';

export type Promised = Record<string, (...values: unknown[]) => Promise<unknown>>;

export const HOLD = Symbol('hold');

export interface Handle extends EventEmitter, Record<'read' | 'write' | 'writev' | 'sync', Promised[string]> {
  readonly fd: number;
  close(): Promise<unknown>;
  /** Keeps the descriptor open, even past `close`, until the function that it gives is called. */
  [HOLD](): () => void;
}

export const isHandle = (value: unknown): value is Handle => HOLD in Object(value);

/** Each method, with the function on a descriptor that it is. */
const METHODS = {
  read: 'read',
  readv: 'readv',
  write: 'write',
  writev: 'writev',
  readFile: 'readFile',
  writeFile: 'writeFile',
  appendFile: 'writeFile',
  sync: 'fsync',
  datasync: 'fdatasync',
  truncate: 'ftruncate',
  stat: 'fstat',
  utimes: 'futimes',
  chmod: 'fchmod',
  chown: 'fchown',
};

const NOT_SIMULATED = shapeFrom('readableWebStream() getAsyncId()');

const isIterable = (data: unknown): boolean =>
  typeof data !== 'string' &&
  !ArrayBuffer.isView(data) &&
  (Symbol.asyncIterator in Object(data) || Symbol.iterator in Object(data));

function handleClass(realm: Realm, promised: Promised): new (fd: number) => Handle {
  const stream = (name: string, options: unknown, fd: object): unknown =>
    Reflect.construct(realm.require<Record<string, Callable>>('fs')[name], [undefined, { ...Object(options), fd }]);

  class FileHandle extends realm.require<typeof EventEmitter>('events') {
    #fd: number;
    /** The calls in flight and the streams. */
    #holders = 0;
    #closing: { readonly promise: Promise<unknown>; begin(): void } | undefined;

    constructor(fd: number) {
      super();
      this.#fd = fd;
    }

    get fd(): number {
      return this.#fd;
    }

    /** As in Node, it is bound, and waits for the holders. */
    close = (): Promise<unknown> => {
      if (this.#fd < 0) return realm.Promise.resolve();
      if (this.#closing) return this.#closing.promise;
      let settle: (closed: Promise<unknown>) => void;
      const promise = new realm.Promise((resolve) => {
        settle = resolve;
      });
      const begin = (): void => {
        settle(promised.close(this.#fd));
        this.#fd = -1;
      };
      this.#closing = { promise, begin };
      if (this.#holders === 0) begin();
      this.emit('close');
      return promise;
    };

    [HOLD](): () => void {
      this.#holders++;
      return () => {
        if (--this.#holders === 0 && this.#fd >= 0) this.#closing?.begin();
      };
    }

    [Symbol.asyncDispose ?? Symbol.for('Symbol.asyncDispose')](): Promise<unknown> {
      return this.close();
    }

    createReadStream(options?: unknown): unknown {
      return stream('ReadStream', options, this);
    }

    createWriteStream(options?: unknown): unknown {
      return stream('WriteStream', options, this);
    }

    readLines(options?: unknown): unknown {
      const { createInterface } = realm.require<Record<string, Callable>>('readline');
      return createInterface({ input: this.createReadStream(options), crlfDelay: Infinity });
    }
  }

  function* holding(handle: FileHandle, name: string, values: unknown[]): Steps {
    if (handle.fd < 0) throw Object.assign(new Error('file closed'), { code: 'EBADF', syscall: name });
    const release = handle[HOLD]();
    try {
      // Holders leave in any order, and if the last one closes the file, it asks for a call.
      return yield awaiting(promised[name](handle.fd, ...values), true);
    } finally {
      release();
    }
  }
  for (const [method, name] of Object.entries(METHODS)) {
    const value = function (this: FileHandle, ...values: unknown[]): Promise<unknown> {
      return drive(holding(this, name, values));
    };
    Object.defineProperty(FileHandle.prototype, method, { value, writable: true, configurable: true });
  }
  complete('filehandle', FileHandle.prototype, NOT_SIMULATED);
  return FileHandle as unknown as new (
    fd: number,
  ) => Handle;
}

/** `writeFile` of a stream or any other iterable. The file is opened, and perhaps emptied, before that is asked. */
function* pour(realm: Realm, promised: Promised, flag: string, [file, data, given]: unknown[]): Steps<void> {
  const options = optionsOf(given);
  const flush = booleanOf('options.flush', options.flush ?? false);
  const checkSignal = (): void => {
    if (options.signal?.aborted) throw abortError(options.signal);
  };
  function* into(fd: unknown): Steps<void> {
    const loop = new ForAwait();
    try {
      checkSignal();
      while (loop.goesOn) {
        for (const chunk of yield* loop.step(data)) {
          checkSignal();
          const encoding = (options.encoding || 'utf8') as BufferEncoding;
          const bytes = ArrayBuffer.isView(chunk) ? chunk : realm.Buffer.from(chunk as string, encoding);
          if (bytes.byteLength > 0) yield awaiting(promised.writeFile(fd, bytes));
          checkSignal();
        }
      }
    } catch (error) {
      yield* loop.fail(error);
    }
  }
  if (typeof file === 'number') return yield* into(file);
  checkSignal();
  const fd = yield awaiting(promised.open(file, options.flag || flag, options.mode));
  try {
    yield* into(fd);
    if (flush) yield awaiting(promised.fsync(fd));
  } finally {
    yield awaiting(promised.close(fd));
  }
}

/** The members of `fs.promises` that give or take a handle. `onDescriptors` are the promise forms of all operations. */
export function handleFunctions(realm: Realm, onDescriptors: Promised): Exports {
  const writer =
    (name: string, flag: string) =>
    (...values: unknown[]): Promise<unknown> =>
      isIterable(values[1]) ? drive(pour(realm, onDescriptors, flag, values)) : onDescriptors[name](...values);
  const promised = { ...onDescriptors, writeFile: writer('writeFile', 'w'), appendFile: writer('appendFile', 'a') };
  let FileHandle: (new (fd: number) => Handle) | undefined;
  const takingHandle =
    (run: Promised[string]) =>
    (file: unknown, ...values: unknown[]): Promise<unknown> => {
      // A descriptor is no path to these.
      if (typeof file === 'number') return realm.Promise.resolve(file).then(spelledPath);
      return run(isHandle(file) ? file.fd : file, ...values);
    };
  const handleOf = harmless((fd: unknown): Handle => {
    FileHandle ??= handleClass(realm, promised);
    return new FileHandle(fd as number);
  });
  return {
    open: (...values: unknown[]) => onDescriptors.open(...values).then(handleOf),
    readFile: takingHandle(onDescriptors.readFile),
    writeFile: takingHandle(promised.writeFile),
    appendFile: takingHandle(promised.appendFile),
  };
}
