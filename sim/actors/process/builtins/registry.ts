// The stand-ins for Node's modules, by name. Each has only what Weft simulates faithfully, and is given the rest of
// Node's module as refusals (runtime/support.ts). A module that is not listed here is all refusals.
import { BroadcastChannel, MessageChannel, MessagePort } from '../browser/channels.ts';
import type { Code, Exports } from '../runtime/bundle.ts';
import { pick, type Realm } from '../runtime/realm.ts';
import { running } from '../runtime/running.ts';
import { share } from '../runtime/shared.ts';
import { complete, refusing, shapeFrom } from '../runtime/support.ts';
import { assert } from './assert.ts';
import { AsyncResource } from './async-hooks.ts';
import { consoleModule } from './console.ts';
import { crypto } from './crypto.ts';
import { events } from './events/module.ts';
import { CONSTANTS } from './fs/constants.ts';
import { fs } from './fs/module.ts';
import { http } from './network/http.ts';
import { os } from './os.ts';
import { path, url } from './paths.ts';
import { readline } from './readline.ts';
import { stream } from './stream/module.ts';
import { perfHooks, processModule } from './system.ts';
import { zlib } from './thread-pool.ts';
import { timerPromises } from './timer-promises.ts';
import { timers } from './timers.ts';
import { util } from './util.ts';

const CHANNEL = shapeFrom('subscribe() unsubscribe() bindStore() unbindStore() runStores()');
const TRACING_CHANNEL = shapeFrom('subscribe() unsubscribe() traceSync() tracePromise() traceCallback()');
const TRACED_EVENTS = ['start', 'end', 'asyncStart', 'asyncEnd', 'error'];

const channel = (name: unknown): object =>
  complete('channel', { name, hasSubscribers: false, publish: () => {} }, CHANNEL);

function tracingChannel(name: unknown): object {
  const channels = TRACED_EVENTS.map((event) => [event, channel(`tracing:${name}:${event}`)]);
  return complete('tracingChannel', { ...Object.fromEntries(channels), hasSubscribers: false }, TRACING_CHANNEL);
}

/** These keep no state, so each is made once for all instances. */
const SHARED: Readonly<Record<string, ((code: Code) => Exports) | undefined>> = {
  assert,
  async_hooks: () => ({ AsyncResource }),
  buffer: ({ borrowed }) => pick(borrowed.buffer, 'Buffer SlowBuffer isUtf8 isAscii atob btoa transcode'),
  constants: () => ({ ...CONSTANTS }),
  crypto,
  // Packages make channels as they load. To subscribe is refused, so nothing listens.
  diagnostics_channel: () => ({
    channel,
    tracingChannel,
    hasSubscribers: () => false,
  }),
  events,
  http,
  module: () => ({ createRequire: (place: unknown) => running().requireAt(place) }),
  path,
  querystring: ({ borrowed }) => borrowed.querystring as Exports,
  readline,
  stream,
  string_decoder: ({ borrowed }) => pick(borrowed.string_decoder, 'StringDecoder'),
  tty: () => ({ isatty: () => false }),
  url,
  util,
  v8: ({ borrowed }) => pick(borrowed.v8, 'serialize deserialize'),
  worker_threads: () => ({
    isMainThread: true,
    threadId: 0,
    parentPort: null,
    workerData: null,
    BroadcastChannel,
    MessageChannel,
    MessagePort,
  }),
  zlib,
};

const PER_INSTANCE: Readonly<Record<string, ((realm: Realm) => Exports) | undefined>> = {
  console: consoleModule,
  fs,
  os,
  perf_hooks: perfHooks,
  process: processModule,
  timers,
  'timers/promises': timerPromises,
};

/** Each is the member of another module that its name says. */
const PARTS = [
  'assert/strict',
  'fs/promises',
  'path/posix',
  'path/win32',
  'readline/promises',
  'stream/promises',
  'util/types',
];

export const SIMULATED_MODULES: readonly string[] = [...Object.keys(SHARED), ...Object.keys(PER_INSTANCE)];

const sharedModules = new WeakMap<Code, Map<string, Exports>>();

function load(realm: Realm, name: string): Exports {
  const { code, loop } = realm;
  if (PARTS.includes(name)) {
    const [whole, part] = name.split('/');
    return realm.require(whole)[part] as Exports;
  }
  if (!Object.hasOwn(code.bundle.shapes, name)) {
    loop.refuse(`requires "${name}" in a way that cannot be bundled: import it, by a literal name`);
  }
  const shape = code.bundle.shapes[name];
  if (!shape) return refusing(name) as unknown as Exports;
  const own = PER_INSTANCE[name];
  if (own) return complete(name, own(realm), shape);
  const made = sharedModules.get(code) ?? new Map<string, Exports>();
  // Parts of it may be shared already, as EventEmitter is by the classes that extend it.
  const make = (): Exports => share(complete(name, SHARED[name]?.(code) ?? {}, shape));
  if (!made.has(name)) sharedModules.set(code, made.set(name, realm.changes.aside(make)));
  return made.get(name) as Exports;
}

/** One instance's `require`, for Node's modules. Each is made when it is first asked for. */
export function requireOf(realm: () => Realm): Realm['require'] {
  const loaded = new Map<string, Exports>();
  return <TExports>(specifier: string): TExports => {
    const name = specifier.replace(/^node:/, '');
    if (!loaded.has(name)) loaded.set(name, load(realm(), name));
    return loaded.get(name) as TExports;
  };
}
