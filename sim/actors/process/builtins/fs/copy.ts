// `fs.cp`, with the checks and the order of calls of Node 20.20. It runs the program's `filter` between its calls, so it
// is no routine of the disk. One generator serves all forms: in `cpSync` it never has to wait.
import type { Dir, Dirent, Stats } from 'node:fs';
import type { PlatformPath } from 'node:path';
import { drive } from '../../runtime/async-function.ts';
import { awaiting, type Steps } from '../../runtime/async-iteration.ts';
import type { Exports } from '../../runtime/bundle.ts';
import { caught, isPromise } from '../../runtime/promise.ts';
import { type Callable, callbackOf, invalidType, nodeError, type Realm } from '../../runtime/realm.ts';
import { booleanOf, copyModeOf, objectOf, spelledPath } from './arguments.ts';

const SWITCHES = {
  dereference: false,
  errorOnExist: false,
  force: true,
  preserveTimestamps: false,
  recursive: false,
  verbatimSymlinks: false,
};

type CopyOptions = typeof SWITCHES & { filter?: Callable; mode?: number };

function copyOptionsOf(given: unknown): CopyOptions {
  const options: CopyOptions = { ...SWITCHES, ...objectOf(given) };
  for (const name of Object.keys(SWITCHES)) booleanOf(`options.${name}`, Reflect.get(options, name));
  if (options.dereference && options.verbatimSymlinks) {
    const message = 'Option "dereference" cannot be used in combination with option "verbatimSymlinks"';
    throw nodeError(TypeError, 'ERR_INCOMPATIBLE_OPTION_PAIR', message);
  }
  const { filter } = options;
  if (filter !== undefined && typeof filter !== 'function')
    throw invalidType('options.filter', 'of type function', filter);
  return { ...options, mode: copyModeOf(options.mode) };
}

const failure = (code: string, message: string, path: string): Error =>
  Object.assign(nodeError(Error, code, `${message}: ${path}`), { name: 'SystemError', syscall: 'cp', path });

const isSame = (first: Stats, second: Stats): boolean => first.ino === second.ino && first.dev === second.dev;

/** `functions` has the promise forms, or with `suffix` the `Sync` ones. */
function copying(realm: Realm, functions: Exports, suffix: '' | 'Sync', values: unknown[]): Steps<void> {
  const options = copyOptionsOf(values[2]);
  const { dirname, isAbsolute, join, resolve } = realm.require<PlatformPath>('path');
  const look = options.dereference ? 'stat' : 'lstat';
  const isWithin = (inner: string, outer: string): boolean =>
    join(resolve(inner), '/').startsWith(join(resolve(outer), '/'));

  function* on<TValue>(owner: object, name: string, ...given: unknown[]): Steps<TValue> {
    const result = Reflect.get(owner, name + suffix).apply(owner, given);
    return suffix ? result : ((yield awaiting(result)) as TValue);
  }
  const call = <TValue = Stats>(name: string, ...given: unknown[]): Steps<TValue> => on(functions, name, ...given);

  function* unless<TValue>(code: string, steps: Steps<TValue>): Steps<TValue | undefined> {
    try {
      return yield* steps;
    } catch (error) {
      if ((caught(error) as { code: string }).code !== code) throw error;
    }
  }
  const find = (name: string, path: string): Steps<Stats | undefined> => unless('ENOENT', call(name, path));

  /** Undefined if the filter leaves it out. */
  function* compare(from: string, to: string): Steps<{ source: Stats; target?: Stats } | undefined> {
    const wanted = options.filter ? options.filter(from, to) : true;
    if (suffix && isPromise(wanted))
      throw nodeError(TypeError, 'ERR_INVALID_RETURN_VALUE', 'The filter gave a promise');
    if (!(suffix ? wanted : yield awaiting(wanted))) return undefined;
    const [source, target] = [yield* call(look, from), yield* find(look, to)];
    if (target && isSame(source, target)) throw failure('ERR_FS_CP_EINVAL', 'src and dest cannot be the same', to);
    if (target && source.isDirectory() !== target.isDirectory()) {
      throw source.isDirectory()
        ? failure('ERR_FS_CP_DIR_TO_NON_DIR', 'Cannot overwrite non-directory with directory', to)
        : failure('ERR_FS_CP_NON_DIR_TO_DIR', 'Cannot overwrite directory with non-directory', to);
    }
    if (source.isDirectory() && isWithin(to, from)) throw intoItself(to);
    return { source, target };
  }
  const intoItself = (to: string): Error => failure('ERR_FS_CP_EINVAL', 'Cannot copy to a subdirectory of self', to);

  function* copyFile(from: string, to: string, { mode }: Stats, exists: boolean): Steps<void> {
    if (exists && !options.force) {
      if (options.errorOnExist) throw failure('ERR_FS_CP_EEXIST', 'Target already exists', to);
      return;
    }
    if (exists) yield* call('unlink', to);
    yield* call('copyFile', from, to, options.mode);
    if (options.preserveTimestamps) {
      const { atime, mtime } = yield* call('stat', from);
      yield* call('utimes', to, atime, mtime);
    }
    yield* call('chmod', to, mode);
  }

  function* copyLink(from: string, to: string, exists: boolean): Steps<void> {
    const spelled = yield* call<string>('readlink', from);
    const target = options.verbatimSymlinks || isAbsolute(spelled) ? spelled : resolve(dirname(from), spelled);
    const replaced = exists ? yield* unless('EINVAL', call<string>('readlink', to)) : undefined;
    if (replaced !== undefined) {
      const old = resolve(dirname(to), replaced);
      if (isWithin(old, target)) throw intoItself(to);
      if ((yield* call('stat', suffix ? to : from)).isDirectory() && isWithin(target, old)) {
        throw failure('ERR_FS_CP_SYMLINK_TO_SUBDIRECTORY', 'Cannot overwrite symlink in subdirectory of self', to);
      }
      yield* call('unlink', to);
    }
    yield* call('symlink', target, to);
  }

  function* copy(from: string, to: string, exists: boolean): Steps<void> {
    const source = yield* call(look, from);
    if (source.isSymbolicLink()) return yield* copyLink(from, to, exists);
    if (!source.isDirectory()) return yield* copyFile(from, to, source, exists);
    if (!options.recursive) throw failure('ERR_FS_EISDIR', 'Path is a directory', from);
    if (!exists) yield* call('mkdir', to);
    const directory = yield* call<Dir>('opendir', from);
    const next = (): Steps<Dirent | null> => on(directory, 'read');
    for (let entry = yield* next(); entry; entry = yield* next()) {
      const [inner, innerTo] = [join(from, entry.name), join(to, entry.name)];
      const found = yield* compare(inner, innerTo);
      if (found) yield* copy(inner, innerTo, found.target !== undefined);
    }
    if (!exists) yield* call('chmod', to, source.mode);
  }

  function* all(from: string, to: string): Steps<void> {
    const found = yield* compare(from, to);
    if (!found) return;
    for (let above = resolve(dirname(to)); above !== '/' && above !== resolve(dirname(from)); above = dirname(above)) {
      const parent = yield* find('stat', above);
      if (!parent) break;
      if (isSame(found.source, parent)) throw intoItself(to);
    }
    if (!(yield* find('stat', dirname(to)))) yield* call('mkdir', dirname(to), { recursive: true });
    yield* copy(from, to, found.target !== undefined);
  }

  return all(spelledPath(values[0]), spelledPath(values[1]));
}

export function copyFunctions(
  realm: Realm,
  fs: Exports,
  promises: Exports,
): Record<'sync' | 'callback' | 'promise', Callable> {
  function* promised(values: unknown[]): Steps<void> {
    yield* copying(realm, promises, '', values);
  }
  return {
    sync: (...values) => void copying(realm, fs, 'Sync', values).next(),
    promise: (...values) => drive(promised(values)),
    callback(...values): void {
      const callback = callbackOf(values.pop());
      const later = (error: unknown = null): void => realm.loop.nextTick(() => callback(error));
      drive(copying(realm, promises, '', values)).then(later, later);
    },
  };
}
