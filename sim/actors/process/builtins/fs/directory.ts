// `fs.Dir`, as in Node 20.20: it fetches entries in batches, each of which is work for the thread pool.
import type { PlatformPath } from 'node:path';
import type { DirectoryEntry } from '../../../../devices/disk/calls.ts';
import { drive } from '../../runtime/async-function.ts';
import { ASYNC_GENERATOR_PROTOTYPE, asyncGenerator } from '../../runtime/async-generator.ts';
import { awaiting, type Steps } from '../../runtime/async-iteration.ts';
import { type Callable, callbackOf, nodeError } from '../../runtime/realm.ts';
import { absolutePath, named } from './arguments.ts';
import { promiseForm, syncForm } from './forms.ts';
import { type Files, NO_CALL, type Opened, type Operation } from './operation.ts';

type Found = readonly [entry: DirectoryEntry, parentPath: string];

const closedError = (): Error => nodeError(Error, 'ERR_DIR_CLOSED', 'Directory handle was closed');

export function directoryClass(files: Omit<Files, 'Dir'>): new (opened: Opened) => object {
  const { realm, Dirent } = files;
  const promised = promiseForm(files, (_, operation) => operation as Operation);
  // A scenario of format 1 has one step for a directory, which is its listing.
  const { isFormat1 } = realm.launch;
  const inPool = (operation: Operation): Promise<unknown> =>
    isFormat1 ? realm.Promise.resolve(operation.finish?.(undefined as never)) : promised(operation);
  const blocking = syncForm(files, (_, operation) => operation as Operation);

  return class Dir {
    readonly #opened: Opened;
    readonly #absolute: string;
    readonly #openedIn: object = realm.port.turn;
    /** Undefined until the first read, which is when Linux looks at the directory. */
    #unfetched: DirectoryEntry[] | undefined;
    readonly #fetched: Found[] = [];
    #isClosed = false;
    /** The fetch in flight, which other reads and a close wait for. */
    #fetching: Promise<unknown> | undefined;

    constructor(opened: Opened) {
      this.#opened = opened;
      this.#absolute = absolutePath(realm, opened.path);
    }

    get path(): string {
      return this.#opened.path;
    }

    read(callback?: unknown): unknown {
      if (this.#isClosed) throw closedError();
      return this.#handOver(() => this.#read(), callback);
    }

    readSync(): unknown {
      this.#checkIdle();
      if (this.#fetched.length === 0) {
        const fetch = this.#fetch();
        if (fetch.request === NO_CALL) fetch.finish?.(undefined as never);
        else blocking(fetch);
      }
      return this.#next();
    }

    close(callback?: unknown): unknown {
      return this.#handOver(() => this.#close(), callback);
    }

    closeSync(): void {
      this.#checkIdle();
      this.#isClosed = true;
    }

    entries(): object {
      return asyncGenerator(this.#entries(), ASYNC_GENERATOR_PROTOTYPE);
    }

    [Symbol.asyncIterator](): object {
      return this.entries();
    }

    *#entries(): Steps<void> {
      try {
        for (let entry = yield awaiting(drive(this.#read())); entry; entry = yield awaiting(drive(this.#read()))) {
          yield entry;
        }
      } finally {
        realm.loop.alive();
        yield* this.#close();
      }
    }

    #handOver(steps: () => Steps, given: unknown): unknown {
      if (given === undefined) return drive(steps());
      const callback = callbackOf(given);
      const later: Callable = (...values) => realm.loop.nextTick(() => callback(...values));
      return void drive(steps()).then((value) => later(null, value), later);
    }

    #checkIdle(): void {
      if (this.#isClosed) throw closedError();
      if (!this.#fetching) return;
      const message = 'Cannot do synchronous work on directory handle with concurrent asynchronous operations';
      throw nodeError(Error, 'ERR_DIR_CONCURRENT_OPERATION', message);
    }

    /** If the process has done nothing since it opened the directory, that listing is one that the first read can get. */
    #fetch(): Operation {
      const { entries, batchSize, path } = this.#opened;
      const isCurrent = isFormat1 || this.#unfetched !== undefined || realm.port.turn === this.#openedIn;
      return {
        request: isCurrent ? NO_CALL : { call: 'listUnsorted', path: this.#absolute },
        changesObjects: true,
        settle(failure): void {
          if (failure && failure.code !== 'EIO')
            realm.loop.refuse(`reads ${path}, which was moved or removed after opendir`);
        },
        finish: (listed: readonly DirectoryEntry[] = entries) => {
          this.#unfetched ??= [...listed];
          for (const entry of this.#unfetched.splice(0, batchSize)) this.#fetched.push([entry, path]);
        },
      };
    }

    /** Of a directory inside, Node 20 lists one batch, and does so synchronously. */
    #next(): object | null {
      const found = this.#fetched.shift();
      if (!found) return null;
      const [[name, kind], parentPath] = found;
      const { options, batchSize } = this.#opened;
      if (options.recursive && kind === 'directory') {
        const path = realm.require<PlatformPath>('path').join(parentPath, name);
        const inside = blocking({ request: { call: 'listUnsorted', path: absolutePath(realm, path) } });
        for (const entry of (inside as DirectoryEntry[]).slice(0, batchSize)) this.#fetched.push([entry, path]);
      }
      return new Dirent(named(realm, name, options), kind, parentPath);
    }

    *#idle(): Steps<void> {
      while (this.#fetching) yield awaiting(this.#fetching.catch(() => {}));
      if (this.#isClosed) throw closedError();
    }

    *#read(): Steps {
      yield* this.#idle();
      if (this.#fetched.length === 0) {
        try {
          this.#fetching = inPool(this.#fetch());
          yield awaiting(this.#fetching);
        } finally {
          this.#fetching = undefined;
        }
      }
      return this.#next();
    }

    *#close(): Steps<void> {
      yield* this.#idle();
      this.#isClosed = true;
      yield awaiting(inPool({ request: NO_CALL }));
    }
  };
}
