import type { PlatformPath } from 'node:path';
import type { DirectoryEntry, Stat } from '../../../../devices/disk/calls.ts';
import type { Listing } from '../../../../devices/disk/trees.ts';
import { nodeError } from '../../runtime/realm.ts';
import { unsupported } from '../../runtime/support.ts';
import {
  absolutePath,
  booleanOf,
  integerOf,
  MAX_UINT32,
  modeOf,
  named,
  type Options,
  objectOf,
  optionsOf,
  ownerOf,
  resolved,
  spelledPath,
  timesOf,
} from './arguments.ts';
import type { Files, Form, Operation, Operations } from './operation.ts';

const TEMPORARY_LETTERS = 6;
const DIRECTORY_BATCH = 32;
const MAX_ACCESS_MODE = 7;

/** The functions that take paths and open nothing. */
export function pathOperations({ realm, Stats, Dirent, Dir }: Files): Operations {
  const at = (given: unknown): string => absolutePath(realm, given);
  const pair =
    (call: 'rename' | 'link') =>
    (_: Form, path: unknown, to: unknown): Operation => ({ request: { call, path: at(path), to: at(to) } });
  const stat =
    (call: 'stat' | 'lstat') =>
    (form: Form, path: unknown, given: unknown): Operation => {
      const { bigint, throwIfNoEntry }: Options = Object(given);
      return {
        request: { call, path: at(path) },
        finish: (value: Stat) => new Stats(value, bigint === true),
        forgives: ({ code }) => form === 'sync' && throwIfNoEntry === false && code === 'ENOENT',
      };
    };
  const utimes =
    (how: { ofLink?: true }) =>
    (_: Form, path: unknown, atime: unknown, mtime: unknown): Operation => ({
      request: { call: 'utime', path: at(path), ...timesOf(realm, atime, mtime), ...how },
    });
  const chown =
    (how: { ofLink?: true }) =>
    (_: Form, path: unknown, uid: unknown, gid: unknown): Operation => ({
      request: { call: 'chown', path: at(path), ...ownerOf(uid, gid), ...how },
    });

  function resolving(call: 'realpath' | 'readlink', path: string, given: unknown): Operation {
    const options = optionsOf(given);
    return { request: { call, path }, finish: (found: string) => named(realm, found, options) };
  }

  /** A retry comes with no delay, as any timer may fire before a call is answered in any case. */
  function removal(form: Form, path: string, given: unknown) {
    const options = { recursive: false, force: false, maxRetries: 0, retryDelay: 0, ...objectOf(given) };
    integerOf('options.retryDelay', options.retryDelay, 2 ** 31 - 1);
    const retries = integerOf('options.maxRetries', options.maxRetries, MAX_UINT32);
    const recursive = booleanOf('options.recursive', options.recursive);
    return { call: 'rm', path, recursive, force: options.force, retries, together: form !== 'sync' } as const;
  }

  function readdir(form: Form, path: unknown, given: unknown): Operation {
    const options = optionsOf(given);
    const list = ([inside, entries]: Listing): unknown[] => {
      const spelled = path instanceof URL ? spelledPath(path) : path;
      const parent = inside ? realm.require<PlatformPath>('path').join(spelledPath(path), inside) : spelled;
      return entries.map(([name, kind]) =>
        options.withFileTypes
          ? new Dirent(named(realm, name, options), kind, parent)
          : named(realm, inside ? `${inside}/${name}` : name, options),
      );
    };
    if (form !== 'promise') booleanOf('options.recursive', options.recursive ?? false);
    if (!options.recursive) {
      return {
        request: { call: 'readdir', path: at(path) },
        finish: (entries: DirectoryEntry[]) => list(['', entries]),
      };
    }
    if (!/^utf-?8$/i.test(options.encoding ?? 'utf8')) unsupported('the option encoding of a recursive fs.readdir');
    return {
      request: {
        call: 'readdirAll',
        path: at(path),
        followsLinks: !options.withFileTypes,
        newestFirst: form === 'promise',
      },
      finish: (found: Listing[]) => found.flatMap(list),
      blocks: true,
    };
  }

  return {
    stat: stat('stat'),
    lstat: stat('lstat'),
    rename: pair('rename'),
    link: pair('link'),
    chown: chown({}),
    lchown: chown({ ofLink: true }),
    utimes: utimes({}),
    lutimes: utimes({ ofLink: true }),
    unlink: (_, path) => ({ request: { call: 'unlink', path: at(path) } }),
    symlink(_, target, path, type) {
      if (typeof type === 'string' && !['dir', 'file', 'junction'].includes(type)) {
        throw nodeError(
          Error,
          'ERR_FS_INVALID_SYMLINK_TYPE',
          'Symlink type must be one of "dir", "file", or "junction"',
        );
      }
      return { request: { call: 'symlink', target: spelledPath(target), path: at(path) } };
    },
    readlink: (_, path, options) => resolving('readlink', at(path), options),
    realpathNative: (_, path, options) => resolving('realpath', at(path), options),
    // Node's other two forms take `..` out of the path before they look at its links, and fail in `lstat`.
    realpath: (form, path, options) =>
      form === 'promise'
        ? resolving('realpath', at(path), options)
        : { ...resolving('realpath', resolved(at(path) || realm.cwd), options), syscall: 'lstat' },
    access: (_, path, mode) => ({
      request: { call: 'access', path: at(path), mode: integerOf('mode', mode ?? 0, MAX_ACCESS_MODE) },
    }),
    chmod: (_, path, mode) => ({ request: { call: 'chmod', path: at(path), mode: integerOf('mode', modeOf(mode)) } }),
    rm(form, path, options) {
      const request = removal(form, at(path), options);
      booleanOf('options.force', request.force);
      return { request };
    },
    rmdir(form, path, options) {
      const request = removal(form, at(path), options);
      if (!request.recursive) return { request: { call: 'rmdir', path: request.path } };
      return { request: { ...request, force: false, only: form === 'promise' ? 'directory or link' : 'directory' } };
    },
    mkdir(form, path, given) {
      const { recursive = false, mode } = (typeof given === 'object' ? (given ?? {}) : { mode: given }) as Options;
      const call = booleanOf('options.recursive', recursive) ? 'mkdirAll' : 'mkdir';
      const request = {
        call,
        path: at(path),
        mode: modeOf(mode),
        ...(recursive && { isSync: form === 'sync' }),
      } as const;
      const added = at(path).length - spelledPath(path).length;
      return { request, finish: (first?: string) => first?.slice(added) };
    },
    mkdtemp(_, prefix, given) {
      const options = optionsOf(given);
      const letters = Array.from({ length: TEMPORARY_LETTERS }, () =>
        Math.floor(realm.chance.token() * 36).toString(36),
      );
      const path = spelledPath(prefix) + letters.join('');
      return {
        request: { call: 'mkdir', path: at(path), mode: 0o700 },
        finish: () => named(realm, path, options),
        syscall: 'mkdtemp',
      };
    },
    readdir,
    opendir(_, path, given) {
      const options = optionsOf(given);
      const batchSize = integerOf('options.bufferSize', options.bufferSize ?? DIRECTORY_BATCH, MAX_UINT32, 1);
      return {
        request: { call: realm.launch.isFormat1 ? 'readdir' : 'listUnsorted', path: at(path) },
        finish: (entries: DirectoryEntry[]) => new Dir({ path: spelledPath(path), options, batchSize, entries }),
        syscall: 'opendir',
      };
    },
  };
}
