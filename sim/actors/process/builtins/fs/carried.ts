// The files that a process has without the disk: its standard streams, and the files that the bundle carries for its
// modules. Nobody else can see or change them, so calls on them are made at once, on a small volume of the process's own.
import type { Answer } from '../../../../devices/device.ts';
import type { DiskCall } from '../../../../devices/disk/calls.ts';
import { canWrite, FLAGS, flagBits } from '../../../../devices/disk/flags.ts';
import { locate } from '../../../../devices/disk/lookup.ts';
import { create } from '../../../../devices/disk/names.ts';
import { syscall } from '../../../../devices/disk/syscalls.ts';
import { FIRST_VOLUME, NULL_DEVICE, PROGRAM_FOLDER, type Volume } from '../../../../devices/disk/volume.ts';
import { START_TIME } from '../../../../devices/host/host.ts';
import type { Request } from '../../../../devices/registry.ts';
import { progressOf, type Trails, withAnswer } from '../../progress.ts';
import type { Bundle } from '../../runtime/bundle.ts';
import type { Realm } from '../../runtime/realm.ts';
import { unsupported } from '../../runtime/support.ts';
import { decoded, resolved } from './arguments.ts';

/** By descriptor. */
export const STANDARD_PATHS = ['/dev/stdin', '/dev/stdout', '/dev/stderr'];

const OWNER = 'process';
const LOOKING = ['open', 'close', 'read', 'write', 'fsync', 'fstat', 'stat', 'lstat', 'access', 'realpath', 'readlink'];
/** What Linux makes up, of which the disk has only /dev/null. */
const SYSTEM_PATH = /^\/(proc|sys|dev\/[^/]+)(\/|$)/;

const volumes = new WeakMap<Bundle, Volume>();

function firstVolume(bundle: Bundle): Volume {
  let volume = volumes.get(bundle);
  if (volume) return volume;
  volume = FIRST_VOLUME;
  for (const [fd, path] of STANDARD_PATHS.entries()) {
    [volume] = create(volume, locate(volume, path), { content: '', mode: 0o666, special: 'device' }, START_TIME);
    [volume] = syscall(volume, OWNER, { call: 'open', path, fd, flags: fd === 0 ? 'r' : 'w' }, START_TIME);
  }
  for (const [path, base64] of Object.entries(bundle.assets)) {
    for (const { index } of path.matchAll(/(?<=.)\//g)) {
      [volume] = syscall(volume, OWNER, { call: 'mkdir', path: path.slice(0, index) }, START_TIME);
    }
    [volume] = create(volume, locate(volume, path), { content: atob(base64), mode: 0o644 }, START_TIME);
  }
  volumes.set(bundle, volume);
  return volume;
}

/** A call on a descriptor has the path at which that was opened. */
function pathsOf(request: Request): string[] {
  if (request.call === 'sequence') return request.calls.slice(0, 1).flatMap(({ path }) => path ?? []);
  if (request.call === 'copyFile') return [request.from.path, request.to.path];
  const { path, to } = request as { path?: string; to?: string };
  return [path, to].filter((one) => one !== undefined);
}

const isInProgram = (path: string): boolean => `${path}/`.startsWith(`${PROGRAM_FOLDER}/`);

export class CarriedFiles {
  readonly #realm: Realm;
  #volume: Volume | undefined;

  constructor(realm: Realm) {
    this.#realm = realm;
  }

  /** Whether the bundle carries the file at this absolute path. */
  has(path: string): boolean {
    return Object.hasOwn(this.#realm.code.bundle.assets, resolved(path));
  }

  /** Undefined for a request that is the disk's to answer. */
  answer(request: Request): Answer | undefined {
    const paths = pathsOf(request).map(resolved);
    const own = paths.find((path) => STANDARD_PATHS.includes(path) || this.has(path));
    const system = paths.find((path) => SYSTEM_PATH.test(path) && path !== NULL_DEVICE && path !== own);
    if (system) unsupported(`the file ${system}`);
    if (own === undefined) return undefined;
    if (paths.length > 1) unsupported(`${request.call} on ${own}`);
    for (let trails: Trails = {}; ; ) {
      const { next, answer } = progressOf(request, trails);
      if (answer) return answer;
      trails = withAnswer(request, trails, next[0].branch, this.#make(next[0].call as DiskCall, own));
    }
  }

  /** The disk cannot say what else lies beside the real modules, so it must not say that nothing does. */
  checkAnswer(request: Request, { error }: Answer): void {
    const isListing = ['readdir', 'readdirAll', 'listUnsorted'].includes(request.call);
    if (error?.code !== 'ENOENT' && !isListing) return;
    const path = resolved(error?.path ?? pathsOf(request)[0]);
    const isUnknown = error ? isInProgram(path) && !['rm', 'unlink'].includes(request.call) : path === PROGRAM_FOLDER;
    if (!isUnknown || this.#realm.launch.isFormat1 || this.#realm.code.bundle.absent.includes(path)) return;
    this.#realm.loop.refuse(`looks for ${path}, but beside its modules Weft has only the files that they spell out`);
  }

  content(path: string): string {
    return firstVolume(this.#realm.code.bundle).inodes[resolved(path)].content as string;
  }

  #make(call: DiskCall, path: string): Answer {
    const isStandard = STANDARD_PATHS.includes(path);
    const flags = call.call === 'open' ? (flagBits(call.flags) as number) : 0;
    if (!LOOKING.includes(call.call) || (!isStandard && (canWrite(flags) || flags & FLAGS.O_TRUNC))) {
      unsupported(`${call.call} to change ${path}`);
    }
    const [volume, answer] = syscall(this.#volume ?? firstVolume(this.#realm.code.bundle), OWNER, call, START_TIME);
    this.#volume = volume;
    if (call.call === 'write' && !answer.error) this.#realm.port.log(decoded(this.#realm, call.data).toString());
    return answer;
  }
}
