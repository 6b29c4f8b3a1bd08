// A page can neither bundle a program nor borrow Node's modules, so a model's bundle carries both.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, extname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Loader, OnLoadResult, Plugin } from 'esbuild';
import { BORROWED_MODULES } from '../../actors/process/runtime/bundle.ts';
import { bundleProgram } from '../programs/bundle.ts';

const HERE = fileURLToPath(import.meta.url);
const inSim = (name: string): string => resolve(HERE, `../../../${name}${extname(HERE)}`);
const NODE_LOADER = inSim('node/programs/load');

/** A tab has address space for about a hundred WebAssembly memories. */
const LIVE_INSTANCES = 8;

/** The port of all of node:crypto is 3.6 MB, and that of node:v8 only throws. */
const UNPORTED = ['crypto', 'v8'];

const CODE_URL = /(\bcode\s*:\s*|\bprogram\(\s*)new URL\(\s*(['"`])([^'"`$]+)\2\s*,\s*import\.meta\.url\s*,?\s*\)/g;

/** `new URL(...)` has become one that carries its code. */
const PAGE_LOADER = `export async function loadCode({ code }) {
  if (code) return code;
  throw new Error("For the viewer, a program is named as code: new URL('./FILE', import.meta.url), in just that form.");
}`;

function portOf(name: string): string {
  const nodeBuild = createRequire(import.meta.url).resolve(`@jspm/core/nodelibs/${name}`);
  return join(dirname(nodeBuild), '../browser', `${name}.js`);
}

async function carriedCode(path: string): Promise<OnLoadResult> {
  const bundle = await bundleProgram(path);
  const isPorted = (name: string): boolean => (name === 'zlib' ? bundle.text.includes(name) : !UNPORTED.includes(name));
  const names = BORROWED_MODULES.filter(isPorted);
  const contents = [
    ...names.map((name) => `import ${name} from ${JSON.stringify(portOf(name))};`),
    `import { hashesOn } from ${JSON.stringify(inSim('programs/builtins/page-hashes'))};`,
    `const borrowed = { ${names}, crypto: hashesOn(buffer.Buffer) };`,
    `export default { bundle: JSON.parse(${JSON.stringify(JSON.stringify(bundle))}), borrowed, liveInstances: ${LIVE_INSTANCES} };`,
  ].join('\n');
  const watchFiles = [path, ...Object.keys(bundle.sources).map((file) => resolve(dirname(path), file))];
  return { contents, watchFiles, resolveDir: dirname(HERE) };
}

function withCarriedCode(path: string): OnLoadResult | undefined {
  if (path === NODE_LOADER) return { contents: PAGE_LOADER };
  const text = readFileSync(path, 'utf8');
  if (!/\b(defineProgramModel|weft-testbed\/programs)\b/.test(text)) return undefined;
  const contents = text.replace(CODE_URL, (_, before, _quote, file) => {
    const code = `require(${JSON.stringify(`weft-program:${resolve(dirname(path), file)}`)}).default`;
    return `${before}Object.assign(new URL('file:///'), { code: ${code} })`;
  });
  return { contents, loader: extname(path).replace(/^\.[cm]?/, '') as Loader };
}

export const inlinePrograms: Plugin = {
  name: 'programs',
  setup(bundler) {
    bundler.onResolve({ filter: /^weft-program:/ }, ({ path }) => ({
      path: path.slice('weft-program:'.length),
      namespace: 'program',
    }));
    bundler.onLoad({ filter: /./, namespace: 'program' }, ({ path }) => carriedCode(path));
    bundler.onLoad({ filter: /\.[cm]?[jt]s$/, namespace: 'file' }, ({ path }) => withCarriedCode(path));
  },
};
