// `process` and its kin: one small Linux computer, the same on every host.
import type { EventEmitter } from 'node:events';
import { HOME } from '../../../devices/disk/volume.ts';
import { START_TIME } from '../../../devices/host/host.ts';
import { type Exports, PROGRAM_FOLDER } from '../runtime/bundle.ts';
import { pack } from '../runtime/packing.ts';
import { type Callable, callbackOf, invalidType, type Realm } from '../runtime/realm.ts';
import { standardStreams } from './stdio.ts';

const INIT_PID = 1;
const constant =
  <TValue>(value: TValue) =>
  (): TValue =>
    value;

export function processModule(realm: Realm): Exports {
  const { loop, port, launch } = realm;
  const Emitter = realm.require<typeof EventEmitter>('events');
  const emitter = new Emitter().setMaxListeners(0);
  const nanoseconds = (): bigint => BigInt(port.now() - START_TIME) * 1_000_000n;
  const hrtime = ([seconds, rest] = [0, 0]): number[] => {
    const elapsed = Number(nanoseconds()) - seconds * 1e9 - rest;
    return [Math.floor(elapsed / 1e9), elapsed % 1e9];
  };
  const reallyExit = (code: unknown = 0): never => {
    if (Number(code) !== 0) port.turn.crash = { message: `process.exit(${code})`, place: loop.place };
    else port.turn.returned ??= pack(undefined);
    port.turn.exited = true;
    port.endTurn();
    return loop.halt();
  };
  const process = Object.assign(emitter, {
    pid: launch.pid,
    ppid: INIT_PID,
    title: 'node',
    platform: 'linux',
    arch: 'x64',
    version: 'v20.19.0',
    versions: { node: '20.19.0' },
    release: { name: 'node' },
    features: {},
    env: { HOME },
    execPath: '/usr/bin/node',
    execArgv: [],
    argv: ['/usr/bin/node', `${PROGRAM_FOLDER}/main`],
    cwd: () => realm.cwd,
    chdir(path: string): void {
      realm.cwd = realm.require<Record<string, Callable>>('fs').realpathSync(`${path}/`) as string;
    },
    nextTick(callback: unknown, ...values: unknown[]): void {
      const run = callbackOf(callback);
      loop.nextTick(() => run(...values));
    },
    hrtime: Object.assign(hrtime, { bigint: nanoseconds }),
    uptime: () => (port.now() - launch.now) / 1000,
    umask: (mask?: unknown) => (mask === undefined ? 0o022 : loop.unsupported('process.umask(mask)')),
    getuid: constant(0),
    geteuid: constant(0),
    getgid: constant(0),
    getegid: constant(0),
    emitWarning: constant(undefined),
    getBuiltinModule: (name: string) => realm.require(name),
    memoryUsage: () => ({ rss: 0, heapTotal: 0, heapUsed: 0, external: 0, arrayBuffers: 0 }),
    /** Only signal 0, with which lock files ask whether their owner is still running. */
    kill(pid: unknown, signal: unknown): true {
      if (signal !== 0) loop.unsupported('process.kill');
      // biome-ignore lint/suspicious/noDoubleEquals: Node takes a number's text too
      if (pid != ((pid as number) | 0)) throw invalidType('pid', 'of type number', pid);
      // Up to 0, it names a group of processes.
      if (Number(pid) <= INIT_PID || Number(pid) === launch.pid) return true;
      const { error } = port.askAndBlock({ call: 'probe', pid: Number(pid) });
      if (error) throw loop.thrown(Object.assign(new Error('kill ESRCH'), { errno: -3, ...error }));
      return true;
    },
    reallyExit,
    exit(code?: unknown): never {
      port.exit = { code: code ?? port.exit.code };
      process.emit('exit', port.exit.code ?? 0);
      return reallyExit(port.exit.code);
    },
    [Symbol.toStringTag]: 'process',
  });
  Object.defineProperties(process, standardStreams(realm));
  return Object.defineProperty(process, 'exitCode', {
    enumerable: true,
    get: () => port.exit.code,
    set(code: unknown): void {
      port.exit = { code, place: loop.place };
    },
  }) as unknown as Exports;
}

export function perfHooks({ port, launch }: Realm): Exports {
  const ignore = constant(undefined);
  const now = (): number => port.now() - launch.now;
  return { performance: { timeOrigin: launch.now, now, mark: ignore, measure: ignore, clearMarks: ignore } };
}

/** What a program logs is dropped: each line of it runs many times over, in no order that would mean anything. */
export function consoleModule(): Exports {
  return Object.fromEntries(Object.keys(console).map((name) => [name, constant(undefined)]));
}
