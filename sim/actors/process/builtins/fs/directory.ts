import type { Callable, Realm } from '../../runtime/realm.ts';

/** What `opendir` gives. Its entries were listed when it was opened. */
export function openDirectory({ loop, Promise: Promises }: Realm, path: string, entries: readonly unknown[]): object {
  const left = entries.values();
  const readSync = (): unknown => left.next().value ?? null;
  const closeSync = (): void => {};
  const later = (run: () => unknown) => (callback?: Callable) =>
    callback ? loop.nextTick(() => callback(null, run())) : Promises.resolve(run());
  return {
    path,
    readSync,
    closeSync,
    read: later(readSync),
    close: later(closeSync),
    [Symbol.asyncIterator]: () => ({ next: () => Promises.resolve(left.next()) }),
  };
}
