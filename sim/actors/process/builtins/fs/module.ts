// `node:fs`, after Node 20.20. Each function reads its arguments and makes an operation of them (on-paths.ts, on-files.ts,
// on-handles.ts), which is a request to the disk and what to make of the answer. forms.ts gives each operation its
// three forms. Handles, streams, `Dir` and `cp` are built on those. What is not here is refused by name.
import type { Bundle, Exports } from '../../runtime/bundle.ts';
import { type Callable, callbackOf, PROMISIFY, type Realm } from '../../runtime/realm.ts';
import { absolutePath, resolved } from './arguments.ts';
import { CarriedFiles } from './carried.ts';
import { CONSTANTS } from './constants.ts';
import { copyFunctions } from './copy.ts';
import { directoryClass } from './directory.ts';
import { entryClasses } from './entries.ts';
import { handleFunctions } from './file-handle.ts';
import { callbackForm, promiseForm, syncForm } from './forms.ts';
import { fileOperations } from './on-files.ts';
import { handleOperations } from './on-handles.ts';
import { pathOperations } from './on-paths.ts';
import { Descriptors, type Files } from './operation.ts';
import { readStreamClass, writeStreamClass } from './streams.ts';

const webAssembly = new WeakMap<Bundle, Map<string, Buffer>>();

/** Every instance gets the same bytes of a module's WebAssembly, so that they are compiled once. */
function webAssemblyAt({ realm, carried }: Files, file: unknown, options: unknown): Buffer | undefined {
  const isNamed = !options && (typeof file === 'string' || file instanceof URL) && `${file}`.endsWith('.wasm');
  const path = isNamed ? resolved(absolutePath(realm, file)) : '';
  if (!carried.has(path)) return undefined;
  const { bundle } = realm.code;
  const known = webAssembly.get(bundle) ?? new Map<string, Buffer>();
  webAssembly.set(bundle, known);
  if (!known.has(path)) known.set(path, realm.Buffer.from(bundle.assets[path], 'base64'));
  return known.get(path);
}

const mapValues = <TFrom, TTo>(
  from: Record<string, TFrom>,
  to: (value: TFrom, name: string) => TTo,
): Record<string, TTo> => Object.fromEntries(Object.entries(from).map(([name, value]) => [name, to(value, name)]));

function existence(realm: Realm, { access, accessSync }: Record<string, Callable>): Exports {
  function exists(path: unknown, given: unknown): void {
    const callback = callbackOf(given);
    try {
      access(path, (error: unknown) => callback(!error));
    } catch {
      callback(false);
    }
  }
  function existsSync(path: unknown): boolean {
    try {
      accessSync(path);
      return true;
    } catch {
      realm.loop.alive();
      return false;
    }
  }
  const promised = (path: unknown): Promise<unknown> => new realm.Promise((resolve) => exists(path, resolve));
  return { exists: Object.defineProperty(exists, PROMISIFY, { value: promised }), existsSync };
}

/** As in Node, each class is made when it is first asked for, and a program may put its own in its place. */
function addStreams(realm: Realm, module: Record<string, Callable>): void {
  for (const [name, classOf] of Object.entries({ ReadStream: readStreamClass, WriteStream: writeStreamClass })) {
    let Class: Callable | undefined;
    const get = (): Callable => {
      Class ??= classOf(realm, module);
      return Class;
    };
    const set = (other: Callable): void => {
      Class = other;
    };
    for (const key of [name, `File${name}`])
      Object.defineProperty(module, key, { get, set, enumerable: true, configurable: true });
    module[`create${name}`] = (path, options) => Reflect.construct(get(), [path, options]);
  }
}

export function fs(realm: Realm): Exports {
  const parts = { realm, descriptors: new Descriptors(), carried: new CarriedFiles(realm), ...entryClasses(realm) };
  const files: Files = { ...parts, Dir: directoryClass(parts) };
  const { realpathNative, ...onNames } = { ...pathOperations(files), ...fileOperations(files) };
  const operations = { ...onNames, ...handleOperations(files) };
  const functions = mapValues(operations, (operation, name) => callbackForm(files, name, operation));
  for (const [name, operation] of Object.entries(operations)) functions[`${name}Sync`] = syncForm(files, operation);
  Object.assign(functions.realpath, { native: callbackForm(files, 'realpath', realpathNative) });
  Object.assign(functions.realpathSync, { native: syncForm(files, realpathNative) });
  const promised = mapValues(operations, (operation) => promiseForm(files, operation));
  const onHandles = handleFunctions(realm, promised);
  const copy = copyFunctions(realm, functions, promised);
  const promises = {
    ...mapValues(onNames, (_, name) => promised[name]),
    ...onHandles,
    cp: copy.promise,
    readFile(file: unknown, options: unknown): unknown {
      const bytes = webAssemblyAt(files, file, options);
      return bytes ? realm.Promise.resolve(bytes) : (onHandles.readFile as Callable)(file, options);
    },
    constants: { ...CONSTANTS },
  };
  const module: Exports = {
    ...functions,
    ...existence(realm, functions),
    cp: copy.callback,
    cpSync: copy.sync,
    readFileSync: (file: unknown, options: unknown) =>
      webAssemblyAt(files, file, options) ?? functions.readFileSync(file, options),
    Stats: files.Stats,
    Dirent: files.Dirent,
    Dir: files.Dir,
    constants: promises.constants,
    promises,
  };
  addStreams(realm, module as Record<string, Callable>);
  return module;
}
