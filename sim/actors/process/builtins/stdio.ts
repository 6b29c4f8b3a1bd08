// A process's standard streams, as if its input were /dev/null and its output went to a file.
import type { Writable, WritableOptions } from 'node:stream';
import type { Callable, Realm } from '../runtime/realm.ts';

function output(realm: Realm, fd: number): Writable {
  const Base = realm.require<{ Writable: new (options: WritableOptions) => Writable }>('stream').Writable;
  const stream: Writable = new Base({
    write(chunk: Buffer, _, done): void {
      realm.port.log(chunk.toString());
      done();
    },
    // Node does not let these two be closed: after `end` or `destroy` they can be written to again.
    destroy(error, done): void {
      done(error);
      (Reflect.get(stream, '_undestroy') as Callable).call(stream);
    },
  });
  return Object.assign(stream, { fd, _isStdio: true, destroySoon: stream.destroy });
}

/** The properties `stdin`, `stdout` and `stderr` of `process`. Each is made when it is first read. */
export function standardStreams(realm: Realm): PropertyDescriptorMap {
  const lazy = (name: string, make: () => unknown): PropertyDescriptor => {
    let stream: unknown;
    return {
      configurable: true,
      enumerable: true,
      get(this: object): unknown {
        stream ??= make();
        Reflect.defineProperty(this, name, { value: stream });
        return stream;
      },
    };
  };
  const input = (): unknown =>
    realm.require<Record<string, Callable>>('fs').createReadStream(null, { fd: 0, autoClose: false });
  return {
    stdin: lazy('stdin', input),
    stdout: lazy('stdout', () => output(realm, 1)),
    stderr: lazy('stderr', () => output(realm, 2)),
  };
}
