import type { Realm } from '../../runtime/realm.ts';
import { optionsOf } from './arguments.ts';

type Promised = (...values: unknown[]) => Promise<unknown>;

/** The promise form of `writeFile` or `appendFile`, which may also be given a stream or any async iterable. */
export function takingStreams(realm: Realm, promised: Record<string, Promised>, name: string, flag: string): Promised {
  const write = promised[name];
  return (file, data, given) => {
    if (!(Symbol.asyncIterator in Object(data))) return write(file, data, given);
    const { flush, ...options } = optionsOf(given);
    const chunks = (data as AsyncIterable<unknown>)[Symbol.asyncIterator]();
    const pour = (fd: unknown): Promise<unknown> =>
      realm.Promise.resolve(chunks.next()).then(({ done, value }) => {
        if (!done) return write(fd, value, options).then(() => pour(fd));
        return flush ? promised.fsync(fd) : undefined;
      });
    const opened = typeof file === 'number' ? file : (file as { fd?: number })?.fd;
    if (opened !== undefined) return pour(opened);
    return promised
      .open(file, options.flag ?? flag, options.mode)
      .then((fd) => pour(fd).finally(() => promised.close(fd)));
  };
}
