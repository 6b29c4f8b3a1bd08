import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { basename, dirname, relative, resolve } from 'node:path';
import { TraceMap } from '@jridgewell/trace-mapping';
import { build, type Message, transform } from 'esbuild';
import { SIMULATED_MODULES } from '../../actors/process/builtins/registry.ts';
import { ASYNC_HELPERS } from '../../actors/process/runtime/async-iteration.ts';
import type { Bundle } from '../../actors/process/runtime/bundle.ts';
import { WeftError } from '../../model/errors.ts';
import { instrument } from './instrument.ts';
import { CARRIER, linking } from './linking.ts';
import { shapesOf } from './shapes.ts';

/** The port of node:stream is larger than most programs. */
const USES_STREAMS = /stream|readline/i;
const GENERATED = '<program>';

/** The carried modules come first, as the program's own may use them as they load. */
const entryFor = (file: string): string =>
  `import "${CARRIER}"; import * as all from ${JSON.stringify(file)}; $link.exported(all);`;

async function link(
  file: string,
  assets: Record<string, string>,
  ports: string[],
  builtins: Set<string>,
): Promise<{ text: string; map: TraceMap }> {
  const folder = dirname(file);
  const { outputFiles } = await build({
    stdin: { contents: entryFor(file), resolveDir: folder, sourcefile: GENERATED },
    absWorkingDir: folder,
    outfile: 'bundle.js',
    bundle: true,
    write: false,
    platform: 'node',
    format: 'esm',
    target: 'es2022',
    supported: { 'dynamic-import': false },
    define: { 'import.meta': '$meta', __dirname: '$meta.dirname', __filename: '$meta.filename' },
    keepNames: true,
    sourcemap: 'external',
    sourcesContent: false,
    legalComments: 'none',
    logLevel: 'silent',
    plugins: [linking(folder, assets, ports, builtins)],
  });
  const [map, code] = ['.map', '.js'].map(
    (ending) => outputFiles.find(({ path }) => path.endsWith(ending))?.text ?? '',
  );
  return { text: code, map: new TraceMap(map) };
}

/** With every `async` a generator, the sandbox's own promises decide when the code goes on. */
async function lowered(text: string): Promise<string> {
  const supported = { 'async-await': false, 'async-generator': false, 'for-await': false };
  const { code } = await transform(`async function $main() {\n${text}\n}`, { supported, logLevel: 'silent' });
  return code.replace(new RegExp(`^var (${ASYNC_HELPERS.join('|')}) =`, 'gm'), 'var $unused$1 =');
}

function refusal(file: string, [{ text, location }]: readonly Message[]): WeftError {
  const at = location && resolve(dirname(file), location.file);
  const place =
    at && existsSync(at) ? `${relative('.', at)}:${location.line}:${location.column + 1}` : relative('.', file);
  const advice = text.startsWith('Could not resolve') ? ' Check its spelling, or install it beside the program.' : '';
  return new WeftError(`${place}: ${text.replace(/\.?$/, '.')}${advice}`);
}

/** The program at `path`, with all that it imports. It is not run here. */
export async function bundleProgram(path: string): Promise<Bundle> {
  if (!existsSync(path)) throw new WeftError(`${relative('.', path)}: No such program file.`);
  const file = realpathSync(path);
  const assets: Record<string, string> = {};
  const sourceAt = (name: string): string => resolve(dirname(file), name);
  const ownFiles = new Map<string, boolean>();
  const isOwn = (name: string): boolean => {
    if (!ownFiles.has(name)) ownFiles.set(name, !name.includes('node_modules/') && existsSync(sourceAt(name)));
    return ownFiles.get(name) as boolean;
  };
  try {
    const builtins = new Set<string>();
    const lean = await link(file, assets, [], builtins);
    const linked = USES_STREAMS.test(lean.text) ? await link(file, assets, ['stream'], builtins) : lean;
    const { text, places } = instrument(linked.text, linked.map, isOwn);
    const names = [...new Set(places.map((place) => place.file))];
    const sources = Object.fromEntries(names.map((name) => [name, readFileSync(sourceAt(name), 'utf8')]));
    return {
      entry: basename(file),
      text: await lowered(text),
      places,
      sources,
      assets,
      shapes: shapesOf([...SIMULATED_MODULES, ...builtins]),
    };
  } catch (error) {
    const { errors } = error as { errors?: Message[] };
    throw errors?.length ? refusal(file, errors) : error;
  }
}
