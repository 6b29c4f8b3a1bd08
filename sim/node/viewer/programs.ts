// A page can neither bundle a program nor borrow Node's modules, so a model's bundle carries both.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, extname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { AnyNode } from 'acorn';
import { fullAncestor } from 'acorn-walk';
import type { OnLoadResult, Plugin } from 'esbuild';
import { BORROWED_MODULES } from '../../actors/process/runtime/bundle.ts';
import { bundleProgram } from '../programs/bundle.ts';
import { literalOf, nameOf, readProgramFile } from '../programs/files.ts';
import { streamSources } from '../programs/streams.ts';

const HERE = fileURLToPath(import.meta.url);
const inSim = (name: string): string => resolve(HERE, `../../../${name}${extname(HERE)}`);
const NODE_LOADER = inSim('node/programs/load');
const CARRIED = 'weft-program:';

/** A tab has address space for about a hundred WebAssembly memories. */
const LIVE_INSTANCES = 8;

/** The port of all of node:crypto is 3.6 MB, and that of node:v8 only throws. */
const UNPORTED = ['crypto', 'v8'];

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
  const usesZlib = bundle.modules.some(({ targets }) =>
    Object.keys({ ...targets.import, ...targets.require }).some((request) => request.endsWith('zlib')),
  );
  const names = BORROWED_MODULES.filter((name) => (name === 'zlib' ? usesZlib : !UNPORTED.includes(name)));
  const data = JSON.stringify({ bundle, streams: streamSources(), liveInstances: LIVE_INSTANCES });
  const contents = [
    ...names.map((name) => `import ${name} from ${JSON.stringify(portOf(name))};`),
    `import { hashesOn } from ${JSON.stringify(inSim('actors/process/builtins/page-hashes'))};`,
    `import { compileScript as compile } from ${JSON.stringify(inSim('node/programs/compile/compile'))};`,
    `const borrowed = { ${names}, crypto: hashesOn(buffer.Buffer) };`,
    `export default { ...JSON.parse(${JSON.stringify(data)}), borrowed, compile };`,
  ].join('\n');
  const watchFiles = [path, ...Object.keys(bundle.sources).map((file) => resolve(dirname(path), file))];
  return { contents, watchFiles, resolveDir: dirname(HERE) };
}

/** The file of a `new URL('./FILE', import.meta.url)` that is given as `code`, or to `program`. */
function programNamedBy(node: AnyNode, parent: AnyNode | undefined): string | undefined {
  if (node.type !== 'NewExpression' || nameOf(node.callee) !== 'URL') return undefined;
  const [file, base] = node.arguments;
  if (base?.type !== 'MemberExpression' || base.object.type !== 'MetaProperty') return undefined;
  const isCode = parent?.type === 'Property' && (nameOf(parent.key) ?? literalOf(parent.key)) === 'code';
  return isCode || (parent?.type === 'CallExpression' && nameOf(parent.callee) === 'program')
    ? literalOf(file)
    : undefined;
}

async function withCarriedCode(path: string): Promise<OnLoadResult | undefined> {
  if (path === NODE_LOADER) return { contents: PAGE_LOADER };
  // Most files are not worth parsing.
  const text = readFileSync(path, 'utf8');
  if (!['defineProgramModel', 'weft-testbed/programs'].some((name) => text.includes(name))) return undefined;
  const { source } = await readProgramFile(path);
  fullAncestor(source.tree, (node, _, ancestors) => {
    const file = programNamedBy(node as AnyNode, ancestors.at(-2) as AnyNode | undefined);
    if (file === undefined) return;
    const code = `require(${JSON.stringify(CARRIED + resolve(dirname(path), file))}).default`;
    source.replace(node, `Object.assign(new URL('file:///'), { code: ${code} })`);
  });
  return source.edited.hasChanged() ? { contents: source.edited.toString() } : undefined;
}

export const inlinePrograms: Plugin = {
  name: 'programs',
  setup(bundler) {
    bundler.onResolve({ filter: /^weft-program:/ }, ({ path }) => ({
      path: path.slice(CARRIED.length),
      namespace: 'program',
    }));
    bundler.onLoad({ filter: /./, namespace: 'program' }, ({ path }) => carriedCode(path));
    bundler.onLoad({ filter: /\.[cm]?[jt]s$/, namespace: 'file' }, ({ path }) => withCarriedCode(path));
  },
};
