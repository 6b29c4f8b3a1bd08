import type { Exports } from '../runtime/bundle.ts';
import { nodeError, pick, type Realm } from '../runtime/realm.ts';
import { complete, refusing } from '../runtime/support.ts';
import { assert, path, url, util, zlib } from './borrowed.ts';
import { crypto } from './crypto.ts';
import { events } from './events/module.ts';
import { CONSTANTS } from './fs/constants.ts';
import { fs } from './fs/module.ts';
import { os } from './os.ts';
import { readline } from './readline.ts';
import { consoleModule, perfHooks, processModule } from './system.ts';
import { timerPromises, timers } from './timers.ts';

/** The ports of `events` and `stream` that a bundle carries, so that their callbacks run on the instance's own queues. */
export type Carried = { stream?(): Exports };

type Factory = (realm: Realm, carried: Carried) => Exports;

const partOf =
  (name: string, part: string): Factory =>
  (realm) =>
    realm.require(name)[part] as Exports;

const MODULES: Readonly<Record<string, Factory | undefined>> = {
  assert,
  'assert/strict': partOf('assert', 'strict'),
  buffer: ({ code }) => pick(code.borrowed.buffer, 'Buffer SlowBuffer isUtf8 isAscii atob btoa transcode'),
  console: consoleModule,
  constants: () => ({ ...CONSTANTS }),
  crypto,
  // Packages make channels as they load, and nothing here listens.
  diagnostics_channel: () => {
    const channel = () => ({ hasSubscribers: false, publish: () => {} });
    return { channel, tracingChannel: channel };
  },
  events,
  fs,
  'fs/promises': partOf('fs', 'promises'),
  module: (realm) => ({ createRequire: () => realm.require }),
  os,
  path,
  'path/posix': partOf('path', 'posix'),
  perf_hooks: perfHooks,
  process: processModule,
  querystring: ({ code }) => ({ ...code.borrowed.querystring }),
  readline,
  stream: (_, carried) => carried.stream?.() ?? {},
  'stream/promises': partOf('stream', 'promises'),
  string_decoder: ({ code }) => ({ ...code.borrowed.string_decoder }),
  timers,
  'timers/promises': timerPromises,
  tty: () => ({ isatty: () => false }),
  url,
  util,
  'util/types': partOf('util', 'types'),
  v8: ({ code }) => pick(code.borrowed.v8, 'serialize deserialize'),
  worker_threads: () => ({ isMainThread: true, threadId: 0, parentPort: null, workerData: null }),
  zlib,
};

export const SIMULATED_MODULES: readonly string[] = Object.keys(MODULES);

/** One instance's `require`, for Node's modules. Each is made when it is first asked for. */
export function requireOf(realm: () => Realm, carried: () => Carried): Realm['require'] {
  const loaded = new Map<string, Exports>();
  return <TExports>(specifier: string): TExports => {
    const name = specifier.replace(/^node:/, '');
    if (!loaded.has(name)) {
      const { code, loop } = realm();
      const { shapes } = code.bundle;
      if (!Object.hasOwn(shapes, name)) {
        loop.refuse(`requires "${specifier}" in a way that cannot be bundled: import it, by a literal name`);
      }
      const shape = shapes[name];
      const exports = shape ? complete(name, MODULES[name]?.(realm(), carried()) ?? {}, shape) : refusing(name);
      loaded.set(name, exports as Exports);
    }
    return loaded.get(name) as TExports;
  };
}

export function missingModule(name: string): never {
  throw nodeError(Error, 'MODULE_NOT_FOUND', `Cannot find module '${name}'`);
}
