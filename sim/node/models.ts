// This folder holds all that needs Node, so that the rest of the engine also runs in a browser: files, loading a model
// (this file), the compiler of programs (programs/), threads and Redis (executor/), what a job has read (fingerprint/),
// and the viewer's server (viewer/).
import { existsSync, readdirSync, statSync } from 'node:fs';
import { dirname, extname, join, relative, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { messageOf, resolveName, WeftError } from '../model/errors.ts';
import type { AnyModel } from '../model/model.ts';
import './inspector.ts';
import { PACKAGE_ENTRIES } from './package.ts';

export interface LoadedModel {
  model: AnyModel;
  /** Absolute. */
  path: string;
  builtIn: boolean;
}

const HERE = fileURLToPath(import.meta.url);
const MODELS = resolve(dirname(HERE), '../../models');
// `.ts` when Weft runs from source, `.js` once built.
const BUILT_IN_SUFFIX = `.model${extname(HERE)}`;
const ABSOLUTE_PATH = /(?<=^|[\s'"(])(?:[A-Z]:)?[/\\][^\n:'"()]+/g;
const MODEL_FILE = /\.[cm]?[jt]s$/i;

/** Absolute paths by name: each `models/FOLDER/NAME.model.ts`. */
export function builtInModels(): Map<string, string> {
  const folders = readdirSync(MODELS, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  const found = folders.flatMap((folder) =>
    readdirSync(join(MODELS, folder.name))
      .filter((file) => file.endsWith(BUILT_IN_SUFFIX))
      .map((file): [string, string] => [file.slice(0, -BUILT_IN_SUFFIX.length), join(MODELS, folder.name, file)]),
  );
  return new Map(found.sort(([first], [second]) => (first < second ? -1 : 1)));
}

export function locate(nameOrPath: string, fromDirectory: string): string {
  if (!/[./\\]/.test(nameOrPath)) {
    const models = builtInModels();
    return models.get(resolveName('model', nameOrPath, [...models.keys()])) as string;
  }
  if (!MODEL_FILE.test(nameOrPath)) {
    throw new WeftError(`${nameOrPath}: A model is a built-in name, or the path of a .ts or .js file.`);
  }
  // A scenario may have been typed on Windows.
  const path = resolve(fromDirectory, nameOrPath.replaceAll('\\', '/'));
  if (existsSync(path) && statSync(path).isFile()) return path;
  const origin = resolve(fromDirectory) === process.cwd() ? '' : " Its path is taken from the scenario's folder.";
  throw new WeftError(`${nameOrPath}: No such model file.${origin}`);
}

/** A model is given the running copies of Weft, xstate and zod, so that it works in a folder where nothing is installed. */
async function importUserModule(path: string): Promise<unknown> {
  const [{ createJiti }, weft, xstate, zod] = await Promise.all([
    import('jiti'),
    import('../api.ts'),
    import('xstate'),
    import('zod'),
  ]);
  const virtualModules = { 'weft-testbed': weft, xstate, zod };
  // The other entries load only when a model imports them, as each takes time and one needs vitest. jiti awaits them.
  for (const [name, file] of PACKAGE_ENTRIES) {
    if (name in virtualModules) continue;
    Object.defineProperty(virtualModules, name, { get: () => import(pathToFileURL(file).href) });
  }
  return createJiti(import.meta.url, { virtualModules }).import(path, { default: true });
}

function isModel(value: unknown): value is AnyModel {
  const model = value as Partial<AnyModel> | null | undefined;
  return (
    typeof model?.name === 'string' &&
    typeof model.system === 'function' &&
    typeof model.params?.safeParse === 'function' &&
    (Array.isArray(model.properties) || typeof model.properties === 'function')
  );
}

/** Finds and imports a model. It is not prepared yet. */
export async function loadModel(nameOrPath: string, fromDirectory = process.cwd()): Promise<LoadedModel> {
  const path = locate(nameOrPath, fromDirectory);
  const builtIn = [...builtInModels().values()].includes(path);
  const shown = relative(process.cwd(), path);
  let model: unknown;
  try {
    model = builtIn ? (await import(pathToFileURL(path).href)).default : await importUserModule(path);
  } catch (error) {
    // Reports are passed on, so they name a file from the working folder, as the user does.
    const cause = messageOf(error)
      .replace(/\nRequire stack:[\s\S]*/, '')
      .replace(ABSOLUTE_PATH, (file) => (existsSync(file) ? relative('.', file) : file));
    throw new WeftError(`${shown}: Cannot load this model: ${cause}`, { cause: error });
  }
  if (isModel(model)) return { model, path, builtIn };
  throw new WeftError(`${shown}: Expected "export default defineModel({ name, system, properties })".`);
}
