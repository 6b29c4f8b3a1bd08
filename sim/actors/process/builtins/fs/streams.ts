// `fs.ReadStream` and `fs.WriteStream`, which behave as in Node 20.20. They are constructor functions and not classes, as
// graceful-fs applies them to objects of its own.
import type { Readable, Writable } from 'node:stream';
import type { Exports } from '../../runtime/bundle.ts';
import { type Callable, invalidType, nodeError, type Realm } from '../../runtime/realm.ts';
import { booleanOf, integerOf, MAX_DESCRIPTOR, optionsOf, spelledPath } from './arguments.ts';
import { type Handle, HOLD, isHandle } from './file-handle.ts';

type Done = (error?: unknown) => void;
type Functions = Record<string, Callable>;

const FUNCTIONS = Symbol('the functions that it calls');
/** Whether a call is in flight, which closing has to wait for. */
const BUSY = Symbol('busy');
const IDLE = Symbol('idle');
const READ_SIZE = 2 ** 16;

interface StreamOptions {
  fd?: unknown;
  fs?: Functions;
  flags?: string;
  mode?: number;
  start?: number;
  end?: number;
  flush?: boolean;
  autoClose?: boolean;
  highWaterMark?: number;
  encoding?: BufferEncoding;
}

interface FileStream extends Omit<Readable & Writable, 'end'> {
  path: unknown;
  fd: number | null;
  flags: string;
  mode: number;
  start: number | undefined;
  /** The last position of a ReadStream, and a WriteStream's method. */
  end: number & Callable;
  pos: number | undefined;
  flush: boolean;
  autoClose: boolean;
  bytesRead: number;
  bytesWritten: number;
  open(): void;
  close(): void;
  [FUNCTIONS]: Functions;
  [BUSY]: boolean;
}

function through(handle: Handle): Functions {
  const release = handle[HOLD]();
  const transfer =
    (method: 'read' | 'write' | 'writev', count: string) =>
    (_fd: number, ...values: unknown[]): unknown => {
      const done = values.pop() as Callable;
      return handle[method](...values).then((result) => done(null, (result as Exports)[count], values[0]), done);
    };
  return {
    read: transfer('read', 'bytesRead'),
    write: transfer('write', 'bytesWritten'),
    writev: transfer('writev', 'bytesWritten'),
    fsync: (_fd, done) => handle.sync().then(() => done(), done),
    close(_fd, done): void {
      release();
      handle.close().then(() => done(), done);
    },
  };
}

function need(stream: FileStream, name: string): void {
  const given = stream[FUNCTIONS][name];
  if (typeof given !== 'function') throw invalidType(`options.fs.${name}`, 'of type function', given);
}

/** Gives the options for its base class. */
function begin(stream: FileStream, fs: Functions, path: unknown, given: unknown, flags: string): StreamOptions {
  const options: StreamOptions & Exports = {};
  const all = optionsOf(given) as Exports;
  // Inherited options count too.
  for (const key in all) options[key] = all[key];
  const { fd, start, autoClose = true } = options;
  stream[FUNCTIONS] = options.fs || fs;
  if (isHandle(fd)) {
    if (options.fs) throw nodeError(Error, 'ERR_METHOD_NOT_IMPLEMENTED', 'A FileHandle cannot be used with options.fs');
    stream[FUNCTIONS] = through(fd);
    fd.on('close', () => stream.close());
  }
  if (fd === undefined || fd === null) {
    need(stream, 'open');
    const spelled = spelledPath(path);
    Object.assign(stream, { fd: null, path: path instanceof URL ? spelled : path });
    Object.assign(stream, { flags: options.flags ?? flags, mode: options.mode ?? 0o666 });
  } else stream.fd = integerOf('fd', isHandle(fd) ? fd.fd : fd, MAX_DESCRIPTOR);
  if (autoClose) need(stream, 'close');
  Object.assign(stream, { start, pos: start === undefined ? undefined : integerOf('start', start), [BUSY]: false });
  return Object.assign(options, { autoDestroy: autoClose, decodeStrings: true });
}

function doNotOpen(): void {}

const COMMON: object & ThisType<FileStream> = {
  open: doNotOpen,
  _construct(done: Done): unknown {
    if (typeof this.fd === 'number') return done();
    if (this.open === doNotOpen) {
      return this[FUNCTIONS].open(this.path, this.flags, this.mode, (error: unknown, fd: number) => {
        if (error) return done(error);
        this.fd = fd;
        done();
        this.emit('open', fd);
        this.emit('ready');
      });
    }
    // A subclass opens the file itself, as graceful-fs does, and tells how that went by an event.
    const { emit } = this;
    this.emit = ((name: string, ...values: unknown[]): unknown => {
      if (name === 'open' || name === 'error') this.emit = emit;
      if (name === 'error') return done(values[0]);
      if (name === 'open') done();
      return Reflect.apply(emit, this, [name, ...values]);
    }) as typeof emit;
    return this.open();
  },
  _destroy(cause: unknown, done: Done): unknown {
    const close = (earlier: unknown): void => {
      this[FUNCTIONS].close(this.fd, (error: unknown) => done(error || earlier));
      this.fd = null;
    };
    const finish = (failure?: unknown): unknown => {
      const earlier = cause || failure;
      if (!this.fd) return done(earlier);
      return this.flush ? this[FUNCTIONS].fsync(this.fd, (error: unknown) => close(earlier || error)) : close(earlier);
    };
    return this[BUSY] ? this.once(IDLE, finish) : finish();
  },
};

function inherit(Stream: Callable, Base: Callable, state: string, methods: object & ThisType<FileStream>): void {
  const stateOf = (stream: object): Exports => Reflect.get(stream, state);
  Object.setPrototypeOf(Stream, Base);
  Object.setPrototypeOf(Object.assign(Stream.prototype, COMMON, methods), Base.prototype);
  Object.defineProperties(Stream.prototype, {
    autoClose: {
      get(this: FileStream): unknown {
        return stateOf(this).autoDestroy;
      },
      set(this: FileStream, value: unknown): void {
        stateOf(this).autoDestroy = value;
      },
    },
    pending: {
      configurable: true,
      get(this: FileStream): boolean {
        return this.fd === null;
      },
    },
  });
}

/** `fs` is the module itself, so a stream calls whatever a program has put in the place of its functions. */
export function readStreamClass(realm: Realm, fs: Functions): Callable {
  const { Readable: Base, finished } = realm.require<Functions>('stream');
  function ReadStream(this: FileStream, path: unknown, given: unknown): unknown {
    if (!(this instanceof ReadStream)) return Reflect.construct(ReadStream, [path, given]);
    const options = begin(this, fs, path, given, 'r');
    const { start = 0, end = Infinity, highWaterMark = READ_SIZE } = options;
    need(this, 'read');
    if (end !== Infinity) integerOf('start', start, integerOf('end', end));
    Object.assign(this, { end, bytesRead: 0 });
    return void Base.call(this, { ...options, highWaterMark });
  }
  inherit(ReadStream, Base, '_readableState', {
    _read(size: number): void {
      const length = Math.min(this.end + 1 - (this.pos ?? this.bytesRead), size);
      if (length <= 0) return void this.push(null);
      this[BUSY] = true;
      const received = (error: Error | null, count: number, bytes: Buffer): unknown => {
        this[BUSY] = false;
        if (this.destroyed) return this.emit(IDLE, error);
        if (error && this.autoClose) return this.destroy(error);
        if (error) {
          Object.assign(Reflect.get(this, '_readableState'), { errored: error, errorEmitted: true });
          return this.emit('error', error);
        }
        if (this.pos !== undefined) this.pos += count;
        this.bytesRead += count;
        return this.push(count > 0 ? bytes.subarray(0, count) : null);
      };
      this[FUNCTIONS].read(this.fd, realm.Buffer.alloc(length), 0, length, this.pos, received);
    },
    close(done?: unknown): void {
      if (typeof done === 'function') finished(this, done);
      this.destroy();
    },
  });
  return ReadStream;
}

export function writeStreamClass(realm: Realm, fs: Functions): Callable {
  const { Writable: Base } = realm.require<Functions>('stream');
  function WriteStream(this: FileStream, path: unknown, given: unknown): unknown {
    if (!(this instanceof WriteStream)) return Reflect.construct(WriteStream, [path, given]);
    const options = begin(this, fs, path, given, 'w');
    const { write, writev } = this[FUNCTIONS];
    need(this, typeof writev === 'function' && write === undefined ? 'writev' : 'write');
    const flush = booleanOf('options.flush', options.flush ?? false);
    if (flush) need(this, 'fsync');
    Object.assign(this, { flush, bytesWritten: 0 }, !write && { _write: null }, !writev && { _writev: null });
    Base.call(this, options);
    return void (options.encoding && this.setDefaultEncoding(options.encoding));
  }

  /** Goes on after a short write, unless the stream has been destroyed meanwhile. */
  function writeAll(stream: FileStream, name: 'write' | 'writev', chunks: Buffer[], done: Done): void {
    let left = chunks.reduce((sum, { length }) => sum + length, 0);
    const end = stream.pos === undefined ? undefined : stream.pos + left;
    function finish(error?: unknown): void {
      stream[BUSY] = false;
      const { destroyed } = stream;
      done(error);
      if (destroyed) stream.emit(IDLE, error);
    }
    function attempt(rest: Buffer[]): void {
      const what = name === 'write' ? [rest[0], 0, left] : [rest];
      stream[FUNCTIONS][name](
        stream.fd,
        ...what,
        end === undefined ? end : end - left,
        (error: unknown, count: number) => {
          if (error) return finish(error);
          if (stream.destroyed)
            return finish(nodeError(Error, 'ERR_STREAM_DESTROYED', `Cannot call ${name} after a stream was destroyed`));
          stream.bytesWritten += count;
          left -= count;
          return left > 0 ? attempt([realm.Buffer.concat(rest).subarray(count)]) : finish();
        },
      );
    }
    stream[BUSY] = true;
    attempt(chunks);
    stream.pos = end;
  }

  inherit(WriteStream, Base, '_writableState', {
    _write(chunk: Buffer, _: unknown, done: Done): void {
      writeAll(this, 'write', [chunk], done);
    },
    _writev(chunks: { chunk: Buffer }[], done: Done): void {
      writeAll(
        this,
        'writev',
        chunks.map(({ chunk }) => chunk),
        done,
      );
    },
    close(done?: Callable): unknown {
      if (done && this.closed) return realm.loop.nextTick(() => done());
      if (done) this.on('close', done);
      if (!this.autoClose) this.on('finish', this.destroy);
      this.end();
    },
    destroySoon: Base.prototype.end,
  });
  return WriteStream;
}
