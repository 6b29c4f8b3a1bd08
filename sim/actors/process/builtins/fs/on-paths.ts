import type { DirectoryEntry, Stat } from '../../../../devices/disk/calls.ts';
import { absolutePath, integerOf, modeOf, type Options, optionsOf, spelledPath, timeOf } from './arguments.ts';
import { openDirectory } from './directory.ts';
import type { Files, Form, Operation, Operations } from './operation.ts';

const TEMPORARY_LETTERS = 6;

/** The functions that take paths and open nothing. */
export function pathOperations({ realm, Stats, Dirent }: Files): Operations {
  const at = (given: unknown): string => absolutePath(realm, given);
  const named = (name: string, { encoding }: Options): string | Buffer =>
    encoding === 'buffer' ? realm.Buffer.from(name) : name;
  const simple =
    (call: 'unlink' | 'chown' | 'readlink') =>
    (_: Form, path: unknown): Operation => ({ request: { call, path: at(path) } });
  const pair =
    (call: 'rename' | 'link') =>
    (_: Form, path: unknown, to: unknown): Operation => ({ request: { call, path: at(path), to: at(to) } });
  const stat =
    (call: 'stat' | 'lstat') =>
    (form: Form, path: unknown, given: unknown): Operation => {
      const { bigint, throwIfNoEntry } = optionsOf(given);
      return {
        request: { call, path: at(path) },
        finish: (value: Stat) => new Stats(value, bigint),
        forgives: ({ code }) => form === 'sync' && throwIfNoEntry === false && ['ENOENT', 'ENOTDIR'].includes(code),
      };
    };
  const utimes = (_: Form, path: unknown, _atime: unknown, mtime: unknown): Operation => ({
    request: { call: 'utime', path: at(path), mtime: timeOf(mtime) },
  });
  const rm = (form: Form, path: unknown, given: unknown): Operation => {
    const { recursive = false, force = false } = optionsOf(given);
    return { request: { call: 'rm', path: at(path), recursive, force, together: form !== 'sync', retries: 0 } };
  };

  function readdir(_: Form, path: unknown, given: unknown): Operation {
    const options = optionsOf(given);
    const list = (inside: string, entries: readonly DirectoryEntry[]): unknown[] => {
      const parent = inside ? `${spelledPath(path).replace(/\/$/, '')}/${inside}` : spelledPath(path);
      return entries.map(([name, kind]) =>
        options.withFileTypes
          ? new Dirent(named(name, options), kind === 'directory', parent)
          : named(inside ? `${inside}/${name}` : name, options),
      );
    };
    if (!options.recursive) {
      return { request: { call: 'readdir', path: at(path) }, finish: (entries: DirectoryEntry[]) => list('', entries) };
    }
    const finish = (found: [string, DirectoryEntry[]][]): unknown[] => found.flatMap((directory) => list(...directory));
    return { request: { call: 'readdirAll', path: at(path), followsLinks: false, newestFirst: false }, finish };
  }

  return {
    stat: stat('stat'),
    lstat: stat('lstat'),
    rename: pair('rename'),
    link: pair('link'),
    unlink: simple('unlink'),
    readlink: simple('readlink'),
    chown: simple('chown'),
    lchown: simple('chown'),
    utimes,
    lutimes: utimes,
    rm,
    access: (_, path, mode) => ({ request: { call: 'access', path: at(path), mode: modeOf(mode) } }),
    chmod: (_, path, mode) => ({ request: { call: 'chmod', path: at(path), mode: integerOf('mode', modeOf(mode)) } }),
    realpath: (_, path, options) => ({
      request: { call: 'realpath', path: at(path) },
      finish: (real: string) => named(real, optionsOf(options)),
    }),
    rmdir: (form, path, options) =>
      optionsOf(options).recursive
        ? rm(form, path, { recursive: true })
        : { request: { call: 'rmdir', path: at(path) } },
    mkdir(_, path, given) {
      const { recursive, mode } = typeof given === 'object' ? optionsOf(given) : ({ mode: given } as Options);
      return { request: { call: recursive ? 'mkdirAll' : 'mkdir', path: at(path), mode: modeOf(mode) } };
    },
    mkdtemp(_, prefix, options) {
      const letters = Array.from({ length: TEMPORARY_LETTERS }, () =>
        Math.floor(realm.chance.token() * 36).toString(36),
      );
      const path = spelledPath(prefix) + letters.join('');
      return { request: { call: 'mkdir', path: at(path), mode: 0o700 }, finish: () => named(path, optionsOf(options)) };
    },
    readdir,
    opendir(form, path, given) {
      const { request, finish } = readdir(form, path, { ...optionsOf(given), withFileTypes: true });
      return { request, finish: (value) => openDirectory(realm, spelledPath(path), finish?.(value) as unknown[]) };
    },
  };
}
