import type { EventEmitter } from 'node:events';
import type { Realm } from '../runtime/realm.ts';

/** The properties `stdin`, `stdout` and `stderr` of `process`. */
export function standardStreams(realm: Realm): PropertyDescriptorMap {
  const { loop } = realm;
  const Emitter = realm.require<typeof EventEmitter>('events');
  const silent = (fd: number): object =>
    Object.assign(new Emitter(), {
      fd,
      isTTY: false,
      write(...values: unknown[]): boolean {
        const done = values.at(-1);
        if (typeof done === 'function') loop.nextTick(() => done());
        return true;
      },
    });
  return { stdout: { value: silent(1), enumerable: true }, stderr: { value: silent(2), enumerable: true } };
}
