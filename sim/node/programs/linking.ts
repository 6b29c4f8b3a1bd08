// How a program's imports and files get into its bundle.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createRequire, isBuiltin } from 'node:module';
import { dirname, extname, join, posix, relative, sep } from 'node:path';
import type { Loader, OnResolveArgs, OnResolveResult, Plugin, PluginBuild } from 'esbuild';
import { PROGRAM_FOLDER } from '../../actors/process/runtime/bundle.ts';

const LINKED = 'weft-linked';
/** The module that hands the sandbox the carried ones. */
export const CARRIER = 'weft:carrier';

const own = createRequire(import.meta.url);
/** Ports of the Node modules that queue callbacks. They run inside the sandbox. */
const PORTS: Record<string, string> = {
  stream: own.resolve('readable-stream/lib/ours/browser.js'),
};

const CREATE_REQUIRE = /\b(?:const|let|var)\s+require\s*=\s*(?:\w+\.)?createRequire\(import\.meta\.url\);?/g;
/** How wasm-bindgen spells some of its imports. */
const RAW_REQUIRE = /\brequire\(String\.raw(?=`[^`\\]*`)/g;
const WHEREABOUTS = /\b(?:__dirname|__filename|import\.meta)\b/;

const linked = (expression: string): OnResolveResult => ({ path: expression, namespace: LINKED });
const call = (method: string, name: string): OnResolveResult => linked(`$link.${method}(${JSON.stringify(name)})`);

/** Where a module believes that it is: a place that does not depend on where the project lies. */
function virtualPath(folder: string, file: string): string {
  const parts = relative(folder, file).split(sep);
  const installed = parts.indexOf('node_modules');
  return posix.join(PROGRAM_FOLDER, ...(installed < 0 ? parts : parts.slice(installed)));
}

function packageOf(file: string): { folder: string; manifest: { optionalDependencies?: object } } | undefined {
  const folder = file.match(/^.*[/\\]node_modules[/\\](?:@[^/\\]+[/\\])?[^/\\]+/)?.[0];
  const manifest = folder && join(folder, 'package.json');
  return folder && manifest && existsSync(manifest) ? { folder, manifest: own(manifest) } : undefined;
}

async function resolvePackage(
  build: PluginBuild,
  { path, ...from }: OnResolveArgs,
): Promise<OnResolveResult | undefined> {
  const { kind, importer, resolveDir } = from;
  const found = await build.resolve(path, { kind, importer, resolveDir, pluginData: LINKED });
  // A `require` of what is not installed throws when it runs, and may be caught.
  if (found.errors.length > 0)
    return kind === 'import-statement' || !packageOf(importer) ? undefined : call('missing', path);
  const folder = packageOf(found.path)?.folder;
  const isEntered = folder !== undefined && folder !== packageOf(importer)?.folder;
  if (!found.path.endsWith('.node') && !(isEntered && existsSync(join(folder, 'binding.gyp')))) return undefined;
  // A package that can do without its addon is left to.
  return call(path in (packageOf(importer)?.manifest.optionalDependencies ?? {}) ? 'missing' : 'addon', path);
}

/** `folder` is the entry's. The WebAssembly files that modules name are put into `assets`. */
export function linking(
  folder: string,
  assets: Record<string, string>,
  ports: readonly string[],
  builtins: Set<string>,
): Plugin {
  function load(file: string): { contents: string; loader: Loader } | undefined {
    const text = readFileSync(file, 'utf8');
    if (!WHEREABOUTS.test(text)) return undefined;
    for (const name of readdirSync(dirname(file))) {
      const asset = join(dirname(file), name);
      if (name.endsWith('.wasm') && text.includes(name))
        assets[virtualPath(folder, asset)] = readFileSync(asset, 'base64');
    }
    const filename = virtualPath(folder, file);
    const meta = { filename, dirname: posix.dirname(filename), url: `file://${encodeURI(filename)}` };
    // On the first line, so that none moves. Without its own `require`, a module uses the one that esbuild follows.
    const contents = text
      .replace(RAW_REQUIRE, 'require(')
      .replace(CREATE_REQUIRE, (found) => found.replace(/[^\n]/g, ''))
      .replace(/^\uFEFF?(?:#!.*)?/, `var $meta=${JSON.stringify(meta)};`);
    return {
      contents,
      loader: extname(file)
        .replace(/^\.[cm]?/, '')
        .toLowerCase() as Loader,
    };
  }

  const carried = ports.map((name) => `${name}: () => require("weft:${name}")`);
  return {
    name: 'weft-program',
    setup(build) {
      build.onResolve({ filter: /^[^./]|\.node$/ }, (args) => {
        if (args.pluginData === LINKED) return undefined;
        if (args.path === CARRIER) return linked(`$link.carry({ ${carried.join(', ')} })`);
        if (args.path.startsWith('weft:')) return { path: PORTS[args.path.slice('weft:'.length)] };
        // `process/` is how readable-stream asks for npm's port of `process`.
        const name = args.path.replace(/^process\/$/, 'process');
        if (isBuiltin(name)) builtins.add(name.replace(/^node:/, ''));
        return isBuiltin(name) ? call('require', name) : resolvePackage(build, args);
      });
      build.onLoad({ filter: /./, namespace: LINKED }, ({ path }) => ({ contents: `module.exports = ${path};` }));
      build.onLoad({ filter: /\.[cm]?[jt]sx?$/, namespace: 'file' }, ({ path }) => load(path));
    },
  };
}
