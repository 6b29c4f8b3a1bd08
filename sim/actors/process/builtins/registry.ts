import type { Exports, Shape } from '../runtime/bundle.ts';
import { nodeError, pick, type Realm } from '../runtime/realm.ts';
import { assert, path, url, util, zlib } from './borrowed.ts';
import { crypto } from './crypto.ts';
import { CONSTANTS } from './fs/constants.ts';
import { fs } from './fs/module.ts';
import { readline } from './readline.ts';
import { consoleModule, os, perfHooks, processModule } from './system.ts';
import { timerPromises, timers } from './timers.ts';

/** The ports of `events` and `stream` that a bundle carries, so that their callbacks run on the instance's own queues. */
export type Carried = { events(): Exports; stream?(): Exports };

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
  events: (_, carried) => Object.assign(carried.events(), { setMaxListeners: () => {} }),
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

/** May be imported and extended, and ends the job if it is called. */
export function refusing(realm: Realm, name: string): () => never {
  return function refused(): never {
    return realm.loop.unsupported(name);
  };
}

/** Gives `exports` the rest of what Node's module has: its constants, and functions that refuse. */
function complete(realm: Realm, name: string, exports: Exports, shape: Shape): Exports {
  for (const [key, part] of Object.entries(shape)) {
    const label = `${name}.${key}`;
    if (part !== true && !Array.isArray(part)) {
      const group = complete(realm, label, (exports[key] ?? {}) as Exports, part as Shape);
      if (!(key in exports)) exports[key] = group;
    } else if (!(key in exports)) exports[key] = part === true ? refusing(realm, label) : part[0];
  }
  return exports;
}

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
      loaded.set(name, complete(realm(), name, MODULES[name]?.(realm(), carried()) ?? {}, shapes[name]));
    }
    return loaded.get(name) as TExports;
  };
}

export function missingModule(name: string): never {
  throw nodeError(Error, 'MODULE_NOT_FOUND', `Cannot find module '${name}'`);
}

/** A native addon. What it exports is not known, so it has everything, and all of it refuses. */
export function addon(realm: Realm, name: string): unknown {
  const get = (_: object, key: string | symbol): unknown =>
    typeof key === 'symbol' || ['then', '__esModule'].includes(key)
      ? undefined
      : refusing(realm, `${key} of the native addon ${name}`);
  return Object.setPrototypeOf(refusing(realm, `the native addon ${name}`), new Proxy({}, { get }));
}
