import type { Bundle, Exports } from '../../runtime/bundle.ts';
import { type Callable, callbackOf, PROMISIFY, type Realm } from '../../runtime/realm.ts';
import { spelledPath } from './arguments.ts';
import { CONSTANTS } from './constants.ts';
import { entryClasses } from './entries.ts';
import { fileHandle } from './file-handle.ts';
import { callbackForm, promiseForm, syncForm } from './forms.ts';
import { fileOperations } from './on-files.ts';
import { handleOperations } from './on-handles.ts';
import { pathOperations } from './on-paths.ts';
import { Descriptors, type Files } from './operation.ts';
import { takingStreams } from './stream-data.ts';
import { streams } from './streams.ts';

const assetBytes = new WeakMap<Bundle, Map<string, Buffer>>();

/** A file that the bundle carries. Every instance gets the same bytes, so that they are compiled once. */
function assetAt({ code: { bundle }, Buffer }: Realm, file: unknown): Buffer | undefined {
  const path = typeof file === 'string' || file instanceof URL ? spelledPath(file).replaceAll('/./', '/') : '';
  if (!Object.hasOwn(bundle.assets, path)) return undefined;
  const known = assetBytes.get(bundle) ?? new Map<string, Buffer>();
  assetBytes.set(bundle, known);
  if (!known.has(path)) known.set(path, Buffer.from(bundle.assets[path], 'base64'));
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

export function fs(realm: Realm): Exports {
  const files: Files = { realm, descriptors: new Descriptors(), ...entryClasses() };
  const onNames = { ...pathOperations(files), ...fileOperations(files) };
  const operations = { ...onNames, ...handleOperations(files) };
  const functions = mapValues(operations, (operation, name) => callbackForm(realm, name, operation));
  for (const [name, operation] of Object.entries(operations)) functions[`${name}Sync`] = syncForm(realm, operation);
  for (const realpath of [functions.realpath, functions.realpathSync]) Object.assign(realpath, { native: realpath });
  const promised = mapValues(operations, (operation) => promiseForm(realm, operation));
  promised.writeFile = takingStreams(realm, promised, 'writeFile', 'w');
  promised.appendFile = takingStreams(realm, promised, 'appendFile', 'a');
  const promises = {
    ...mapValues(onNames, (_, name) => promised[name]),
    open: (...values: unknown[]) => promised.open(...values).then((fd) => fileHandle(realm, promised, fd as number)),
    readFile(file: unknown, options: unknown): Promise<unknown> {
      const asset = assetAt(realm, file);
      return asset ? realm.Promise.resolve(asset) : promised.readFile(file, options);
    },
    constants: { ...CONSTANTS },
  };
  return {
    ...functions,
    ...existence(realm, functions),
    ...streams(realm, functions),
    readFileSync: (file: unknown, options: unknown) => assetAt(realm, file) ?? functions.readFileSync(file, options),
    Stats: files.Stats,
    Dirent: files.Dirent,
    constants: promises.constants,
    promises,
  };
}
