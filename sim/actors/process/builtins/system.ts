// `process` and its kin: one small Linux computer, the same on every host.
import type { EventEmitter } from 'node:events';
import { HOME } from '../../../devices/disk/volume.ts';
import { START_TIME } from '../../../devices/host/host.ts';
import { type Exports, PROGRAM_FOLDER } from '../runtime/bundle.ts';
import { type Callable, callbackOf, invalidType, nodeError, type Realm } from '../runtime/realm.ts';
import { complete, shapeFrom, unsupported } from '../runtime/support.ts';
import { standardStreams } from './stdio.ts';

const INIT_PID = 1;
/** A process that nobody forked has none of these, whatever the one that runs Weft has. */
const UNSET = 'send connected channel disconnect mainModule domain noDeprecation throwDeprecation traceDeprecation';
const PERFORMANCE = shapeFrom(
  `getEntries() getEntriesByName() getEntriesByType() timerify() eventLoopUtilization() markResourceTiming()
  clearResourceTimings() setResourceTimingBufferSize() addEventListener() toJSON() nodeTiming`,
);
const constant =
  <TValue>(value: TValue) =>
  (): TValue =>
    value;

export function processModule(realm: Realm): Exports {
  const { loop, port, life, launch } = realm;
  const Emitter = realm.require<typeof EventEmitter>('events');
  const emitter = new Emitter().setMaxListeners(0);
  emitter.on('newListener', (name) => name === 'multipleResolves' && unsupported('the event multipleResolves'));
  const nanoseconds = (): bigint => BigInt(port.now() - START_TIME) * 1_000_000n;
  const hrtime = ([seconds, rest] = [0, 0]): number[] => {
    const elapsed = Number(nanoseconds()) - seconds * 1e9 - rest;
    return [Math.floor(elapsed / 1e9), elapsed % 1e9];
  };
  function emitWarning(warning: unknown, given: unknown = 'Warning', code?: unknown): void {
    if (typeof warning !== 'string' && !(warning instanceof Error))
      throw invalidType('warning', 'of type string or an instance of Error', warning);
    const { type, ...details } = (typeof given === 'object' ? { ...given } : { type: given, code }) as Exports;
    const fields = Object.entries(details).filter(([key, value]) => key !== 'ctor' && typeof value === 'string');
    const name = typeof type === 'string' ? type : 'Warning';
    const error =
      typeof warning === 'string' ? Object.assign(new Error(warning), { name }, Object.fromEntries(fields)) : warning;
    const { noDeprecation, throwDeprecation } = process as unknown as NodeJS.Process;
    const isDeprecation = error.name === 'DeprecationWarning';
    if (isDeprecation && noDeprecation) return;
    process.nextTick(() => {
      if (isDeprecation && throwDeprecation) throw error;
      port.log(`${error.name}: ${error.message}`);
      process.emit('warning', error);
    });
  }
  function setExitCode(code: unknown): void {
    const value = typeof code === 'string' && code !== '' && !Number.isNaN(Number(code)) ? Number(code) : (code ?? 0);
    if (typeof value !== 'number') throw invalidType('code', 'of type number', code);
    if (!Number.isSafeInteger(value))
      throw nodeError(RangeError, 'ERR_OUT_OF_RANGE', `The value of "code" is out of range. Received ${value}`);
    life.exitCode = { code, place: loop.place };
  }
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
    argv0: 'node',
    argv: ['/usr/bin/node', `${PROGRAM_FOLDER}/main`],
    cwd: () => realm.cwd,
    chdir(path: string): void {
      realm.cwd = realm.require<Record<string, Callable>>('fs').realpathSync(`${path}/`) as string;
    },
    nextTick(callback: unknown, ...values: unknown[]): void {
      const run = callbackOf(callback);
      if (!life.isExiting) loop.nextTick(() => run(...values));
    },
    hrtime: Object.assign(hrtime, { bigint: nanoseconds }),
    uptime: () => (port.now() - launch.now) / 1000,
    umask: (mask?: unknown) => (mask === undefined ? 0o022 : loop.unsupported('process.umask(mask)')),
    getuid: constant(0),
    geteuid: constant(0),
    getgid: constant(0),
    getegid: constant(0),
    emitWarning,
    hasUncaughtExceptionCaptureCallback: constant(false),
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
    reallyExit: (code?: unknown): never => life.reallyExit(code),
    exit(...given: unknown[]): void {
      if (given.length > 0) setExitCode(given[0]);
      life.emitExit();
      process.reallyExit(life.exitCode.code || 0);
    },
    [Symbol.toStringTag]: 'process',
  });
  Object.defineProperties(process, standardStreams(realm));
  for (const name of UNSET.split(' ')) Object.defineProperty(process, name, { writable: true, configurable: true });
  life.process = process;
  return Object.defineProperties(process, {
    exitCode: { enumerable: true, get: () => life.exitCode.code, set: setExitCode },
    _exiting: { get: () => life.isExiting },
  }) as unknown as Exports;
}

export function perfHooks({ port, launch }: Realm): Exports {
  const now = (): number => port.now() - launch.now;
  // Packages set marks in passing. To read them back is refused, and so is a look at the entry that these return.
  const entry = (): object => complete('PerformanceEntry', {}, shapeFrom('name entryType startTime duration detail'));
  const marks = { mark: entry, measure: entry, clearMarks: constant(undefined), clearMeasures: constant(undefined) };
  return { performance: complete('performance', { timeOrigin: launch.now, now, ...marks }, PERFORMANCE) };
}
