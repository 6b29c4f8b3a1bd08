// Constructor functions and not classes, as graceful-fs applies them to objects of its own.
import type { Readable, Writable } from 'node:stream';
import type { Exports } from '../../runtime/bundle.ts';
import type { Callable, Realm } from '../../runtime/realm.ts';
import { optionsOf } from './arguments.ts';

type Done = (error?: unknown) => void;
type Handle = { fd: number; close(): Promise<void> };

interface StreamOptions {
  fd?: number | Handle;
  flags?: string;
  mode?: number;
  start?: number;
  end?: number;
  flush?: boolean;
  autoClose?: boolean;
  encoding?: string;
}

interface FileStream extends Omit<Readable & Writable, 'end'> {
  path: unknown;
  fd: number | null;
  flags: string;
  mode: number;
  pos: number | undefined;
  bytesRead: number;
  bytesWritten: number;
  /** What the stream was made with. */
  given: StreamOptions;
  /** Whether a call is in flight, which closing has to wait for. */
  busy: boolean;
}

const READ_SIZE = 2 ** 16;
const IDLE = Symbol('idle');

export function streams(realm: Realm, fs: Record<string, Callable>): Exports {
  const kind = (base: 'Readable' | 'Writable', flags: string, methods: object & ThisType<FileStream>): Callable => {
    function Stream(this: FileStream, path: unknown, options: unknown): FileStream {
      // Loading the streams takes a while, and most programs make none.
      const Base = realm.require<Record<string, Callable>>('stream')[base];
      Object.setPrototypeOf(Stream.prototype, Base.prototype);
      if (!(this instanceof Stream)) return Reflect.construct(Stream, [path, options]);
      const given: StreamOptions = optionsOf(options) as StreamOptions;
      const fd = (typeof given.fd === 'object' ? given.fd?.fd : given.fd) ?? null;
      const state = { path, fd, given, flags: given.flags ?? flags, mode: given.mode ?? 0o666, pos: given.start };
      Object.assign(this, state, { bytesRead: 0, bytesWritten: 0, busy: false });
      const sizing = base === 'Readable' ? { highWaterMark: READ_SIZE } : { defaultEncoding: given.encoding };
      Base.call(this, { ...sizing, ...given, autoDestroy: given.autoClose ?? true });
      return this;
    }
    Object.assign(Stream.prototype, shared, methods);
    return Stream;
  };

  function transfer(
    stream: FileStream,
    name: string,
    span: Uint8Array,
    done: (error: unknown, count: number) => void,
  ): void {
    stream.busy = true;
    fs[name](stream.fd, span, 0, span.length, stream.pos, (error: unknown, count = 0) => {
      stream.busy = false;
      if (stream.pos !== undefined) stream.pos += count;
      stream.emit(IDLE);
      done(error, count);
    });
  }

  const shared: object & ThisType<FileStream> = {
    _construct(done: Done): unknown {
      if (this.fd !== null) return done();
      return fs.open(this.path, this.flags, this.mode, (error: unknown, fd: number) => {
        if (error) return done(error);
        this.fd = fd;
        done();
        this.emit('open', fd);
        this.emit('ready');
      });
    },
    _destroy(cause: unknown, done: Done): unknown {
      const { fd, given } = this;
      if (fd === null) return done(cause);
      const close = (earlier: unknown): void => {
        const closed: Done = (error) => done(error ?? earlier ?? cause);
        this.fd = null;
        if (typeof given.fd === 'object') given.fd.close().then(() => closed(), closed);
        else fs.close(fd, closed);
      };
      const finish = (): unknown => (given.flush ? fs.fsync(fd, close) : close(undefined));
      return this.busy ? this.once(IDLE, finish) : finish();
    },
    close(done?: Callable): void {
      if (done && this.closed) realm.loop.nextTick(done);
      else if (done) this.once('close', done);
      if (this.writable) (this as unknown as Writable).end(() => this.destroy());
      else if (!this.writableEnded || this.writableFinished) this.destroy();
    },
  };

  const ReadStream = kind('Readable', 'r', {
    _read(size: number): void {
      const left = (this.given.end ?? Infinity) + 1 - (this.pos ?? this.bytesRead);
      if (left <= 0) return void this.push(null);
      const buffer = realm.Buffer.alloc(Math.min(size, left));
      transfer(this, 'read', buffer, (error, count) => {
        this.bytesRead += count;
        if (error) this.destroy(error as Error);
        else this.push(count > 0 ? buffer.subarray(0, count) : null);
      });
    },
  });
  const WriteStream = kind('Writable', 'w', {
    _write(chunk: Uint8Array, _: unknown, done: Done): void {
      transfer(this, 'write', chunk, (error, count) => {
        this.bytesWritten += count;
        if (error || count === chunk.length) done(error);
        else this._write(chunk.subarray(count), 'binary', done);
      });
    },
    _writev(chunks: { chunk: Uint8Array }[], done: Done): void {
      this._write(realm.Buffer.concat(chunks.map(({ chunk }) => chunk)), 'binary', done);
    },
  });

  return {
    ReadStream,
    WriteStream,
    FileReadStream: ReadStream,
    FileWriteStream: WriteStream,
    createReadStream: (path: unknown, options: unknown) => Reflect.construct(ReadStream, [path, options]),
    createWriteStream: (path: unknown, options: unknown) => Reflect.construct(WriteStream, [path, options]),
  };
}
