// Node's hashes and ciphers are streams too, on the host's queues. A program gets them as streams on its own.
import type { TransformCallback } from 'node:stream';
import type { Exports } from '../runtime/bundle.ts';
import type { Callable, Realm } from '../runtime/realm.ts';

type Native = Record<string, Callable>;

const METHODS = ['update', 'digest', 'final', 'setAAD', 'setAutoPadding', 'getAuthTag', 'setAuthTag'];

function becomeStream(realm: Realm, own: Exports, native: Native): Exports {
  const { Transform } = realm.require<Native>('stream');
  const attempt = (done: TransformCallback, run: () => unknown): void => {
    let output: unknown;
    try {
      output = run();
    } catch (error) {
      done(error as Error);
      return;
    }
    done(null, output === native ? undefined : output);
  };
  function finish(): unknown {
    if (!native.digest) return native.final();
    // A hash that has ended as a stream still gives its digest.
    const digest = native.digest() as Buffer;
    own.digest = (encoding?: BufferEncoding) => (encoding ? digest.toString(encoding) : digest);
    return digest;
  }
  Transform.call(Object.setPrototypeOf(own, Transform.prototype), {
    transform: (chunk: Uint8Array, _: unknown, done: TransformCallback) => attempt(done, () => native.update(chunk)),
    flush: (done: TransformCallback) => attempt(done, finish),
  });
  return own;
}

export function onOwnQueues(realm: Realm, native: Native): Exports {
  // Loading the streams takes a while, and most hashes never need them.
  const get = (base: object, key: string | symbol): unknown =>
    Reflect.get(key in base || key === 'then' ? base : becomeStream(realm, own, native), key);
  const own: Exports = Object.create(new Proxy({}, { get }));
  for (const name of METHODS.filter((method) => method in native)) {
    own[name] = (...values: unknown[]): unknown => {
      const result = native[name](...values);
      return result === native ? own : result;
    };
  }
  if (native.copy) own.copy = (options?: object) => onOwnQueues(realm, native.copy(options) as Native);
  return own;
}
