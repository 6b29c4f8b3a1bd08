import type { Exports } from '../../runtime/bundle.ts';
import type { Callable, Realm } from '../../runtime/realm.ts';

type Promised = Record<string, (...values: unknown[]) => Promise<unknown>>;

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

/** What `fs.promises.open` gives. */
export function fileHandle(realm: Realm, promised: Promised, fd: number): Exports {
  const inFlight = new Set<Promise<unknown>>();
  let closing: Promise<unknown> | undefined;
  const handle: Exports & { fd: number } = { fd };

  for (const [method, name] of Object.entries(METHODS)) {
    handle[method] = (...values: unknown[]): Promise<unknown> => {
      if (handle.fd < 0)
        return realm.Promise.reject(Object.assign(new Error('file closed'), { code: 'EBADF', syscall: name }));
      const call = promised[name](fd, ...values);
      inFlight.add(call);
      return call.finally(() => inFlight.delete(call));
    };
  }
  /** As in Node, it waits for the calls in flight. */
  function close(): Promise<unknown> {
    if (closing) return closing;
    if (inFlight.size > 0) return realm.Promise.allSettled(inFlight).then(close);
    handle.fd = -1;
    closing = promised.close(fd);
    return closing;
  }
  const stream = (name: string) => (options?: object) =>
    realm.require<Record<string, Callable>>('fs')[name](undefined, { ...options, fd: handle });
  return Object.assign(handle, {
    close,
    [Symbol.asyncDispose ?? Symbol.for('Symbol.asyncDispose')]: close,
    createReadStream: stream('createReadStream'),
    createWriteStream: stream('createWriteStream'),
    readLines: (options?: object) =>
      realm.require<Record<string, Callable>>('readline').createInterface(stream('createReadStream')(options)),
    readableWebStream: () => realm.loop.unsupported('filehandle.readableWebStream'),
  });
}
