import { existsSync } from 'node:fs';
import { extname, relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type BuildOptions, type BuildResult, build, context, type Message, type Metafile, type Plugin } from 'esbuild';
import { isWeftError, WeftError } from '../../model/errors.ts';
import { PACKAGE_ENTRIES } from '../package.ts';
import { JsonTrimmer } from '../programs/json-trimmer.ts';
import { type Build, SHARED_GLOBAL, SHARED_MODULES } from './host.ts';
import { exposePrivateFields } from './private-fields.ts';
import { inlinePrograms } from './programs.ts';
import { inlineWasm } from './wasm.ts';

const HERE = fileURLToPath(import.meta.url);
const PUBLIC_ENTRY = resolve(HERE, `../../../index${extname(HERE)}`);

const forTheWorker: Plugin = {
  name: 'weft',
  setup(bundler) {
    const shared = (path: string) => ({ path, namespace: 'shared' });
    bundler.onResolve({ filter: new RegExp(`^(${SHARED_MODULES.join('|')})$`) }, ({ path }) => shared(path));
    bundler.onResolve({ filter: /^weft-testbed\// }, ({ path }) => ({ path: PACKAGE_ENTRIES.get(path) }));
    bundler.onResolve({ filter: /\/index\.[jt]s$/ }, ({ path, resolveDir }) =>
      resolve(resolveDir, path) === PUBLIC_ENTRY ? shared('weft-testbed') : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'shared' }, ({ path }) => ({
      contents: `module.exports = globalThis.${SHARED_GLOBAL}[${JSON.stringify(path)}];`,
    }));
  },
};

function optionsFor(path: string, trimmer: JsonTrimmer | undefined, ...plugins: Plugin[]) {
  return {
    entryPoints: [path],
    bundle: true,
    write: false,
    format: 'esm',
    target: 'es2023',
    minify: true,
    // Messages quote the names of a model's functions.
    keepNames: true,
    conditions: ['worker', 'module'],
    logLevel: 'silent',
    plugins: [forTheWorker, inlineWasm, inlinePrograms(trimmer), exposePrivateFields, ...plugins],
  } satisfies BuildOptions;
}

function refusal(path: string, [{ text, location, detail }]: readonly Message[]): WeftError {
  if (isWeftError(detail)) return detail;
  if (!existsSync(path))
    return new WeftError(`${relative('.', path)}: No such model file. Has it been moved or deleted?`);
  const place = location ? `${location.file}:${location.line}:${location.column + 1}` : relative('.', path);
  const advice = /^Could not resolve "[^.]/.test(text)
    ? ' The viewer runs a model in the browser: install what it imports (npm install NAME), and use no Node modules.'
    : '';
  return new WeftError(`${place}: ${text.replace(/\.?$/, '.')}${advice}`);
}

/** A metafile may add an import's attributes to the name. */
const fileOf = (input: string): string => resolve(input.replace(/ with \{.*\}$/, ''));

function noteImports({ inputs }: Metafile, trimmer: JsonTrimmer): Promise<unknown> {
  return Promise.all(
    Object.entries(inputs).flatMap(([importer, { imports }]) =>
      imports.map(({ path, original = path }) => trimmer.noteImport(fileOf(importer), original, fileOf(path))),
    ),
  );
}

/** A model with all that it imports, as one module for the viewer's worker. It is not run here. */
export async function bundleModel(path: string, trimmer: JsonTrimmer = new JsonTrimmer()): Promise<string> {
  const trimming: Plugin = {
    name: 'trim',
    setup: ({ onLoad }) =>
      onLoad({ filter: /\.json$/, namespace: 'file' }, (file) => {
        const contents = trimmer.trimmed(file.path);
        return contents === undefined ? undefined : { contents, loader: 'json' };
      }),
  };
  try {
    // The first build finds out who imports each JSON file.
    const whole = await build({ ...optionsFor(path, trimmer), metafile: true });
    await noteImports(whole.metafile, trimmer);
    const hasJson = Object.keys(whole.metafile.inputs).some((file) => trimmer.has(fileOf(file)));
    return (hasJson ? await build(optionsFor(path, trimmer, trimming)) : whole).outputFiles[0].text;
  } catch (error) {
    const { errors } = error as { errors?: Message[] };
    throw errors?.length ? refusal(path, errors) : error;
  }
}

export interface Watcher {
  rebuild(): Promise<unknown>;
  stop(): Promise<void>;
}

/** Builds the model again whenever it, or a file that it imports, changes. */
export async function watchModel(path: string, onBuilt: (built: Omit<Build, 'version'>) => void): Promise<Watcher> {
  const report = ({ errors, outputFiles }: BuildResult): void =>
    onBuilt(errors.length > 0 ? { problem: refusal(path, errors).message } : { code: outputFiles?.[0].text });
  const watcher = await context(optionsFor(path, undefined, { name: 'watch', setup: ({ onEnd }) => onEnd(report) }));
  await watcher.watch();
  // A failure has been reported by the time that it is thrown.
  return { rebuild: () => watcher.rebuild().catch(() => {}), stop: () => watcher.dispose() };
}
