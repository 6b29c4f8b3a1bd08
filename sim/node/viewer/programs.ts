// A page can neither bundle a program nor borrow Node's modules, so a model's bundle carries both.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, extname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { AnyNode } from 'acorn';
import { fullAncestor } from 'acorn-walk';
import type { OnLoadResult, Plugin } from 'esbuild';
import { BORROWED_MODULES, type Bundle } from '../../actors/process/runtime/bundle.ts';
import { messageOf } from '../../model/errors.ts';
import { bundleProgram } from '../programs/bundle.ts';
import { literalOf, nameOf, readProgramFile } from '../programs/files.ts';
import { isInstalled } from '../programs/graph.ts';
import type { JsonTrimmer } from '../programs/json-trimmer.ts';
import { streamSources } from '../programs/streams.ts';
import { addFieldMethods } from './private-fields.ts';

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

function carrying(bundle: Bundle): string {
  const usesZlib = bundle.modules.some(({ targets }) =>
    Object.keys({ ...targets.import, ...targets.require }).some((request) => request.endsWith('zlib')),
  );
  const names = BORROWED_MODULES.filter((name) => (name === 'zlib' ? usesZlib : !UNPORTED.includes(name)));
  const data = JSON.stringify({ bundle, streams: streamSources(), liveInstances: LIVE_INSTANCES });
  return [
    ...names.map((name) => `import ${name} from ${JSON.stringify(portOf(name))};`),
    `import { hashesOn } from ${JSON.stringify(inSim('actors/process/builtins/page-hashes'))};`,
    `import { compileScript as compile } from ${JSON.stringify(inSim('node/programs/compile/compile'))};`,
    `const borrowed = { ${names}, crypto: hashesOn(buffer.Buffer) };`,
    `export default { ...JSON.parse(${JSON.stringify(data)}), borrowed, compile };`,
  ].join('\n');
}

/** The folders in which a file that the program lacks may turn up: those of its files, and those within them. */
function foldersNear(files: readonly string[]): string[] {
  return [...new Set(files.map(dirname))].filter(existsSync).flatMap((folder) => {
    const inside = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isDirectory());
    return [folder, ...inside.map(({ name }) => join(folder, name))];
  });
}

/** A program that does not build is watched too, as far as it was read. */
async function carriedCode(path: string, trimmer: JsonTrimmer | undefined): Promise<OnLoadResult> {
  const watchFiles = [path];
  const onRead = (file: string): unknown => isInstalled(file) || watchFiles.push(file);
  try {
    const bundle = await bundleProgram(path, { onRead, trimmer, edit: addFieldMethods });
    return { contents: carrying(bundle), watchFiles, resolveDir: dirname(HERE) };
  } catch (error) {
    return { errors: [{ text: messageOf(error), detail: error }], watchFiles, watchDirs: foldersNear(watchFiles) };
  }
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
  // A file that cannot be parsed is left to esbuild, which says why and goes on watching it.
  const { source } = (await readProgramFile(path).catch(() => undefined)) ?? {};
  if (!source) return undefined;
  fullAncestor(source.tree, (node, _, ancestors) => {
    const file = programNamedBy(node as AnyNode, ancestors.at(-2) as AnyNode | undefined);
    if (file === undefined) return;
    const code = `require(${JSON.stringify(CARRIED + resolve(dirname(path), file))}).default`;
    source.replace(node, `Object.assign(new URL('file:///'), { code: ${code} })`);
  });
  return source.edited.hasChanged() ? { contents: source.edited.toString() } : undefined;
}

export const inlinePrograms = (trimmer?: JsonTrimmer): Plugin => ({
  name: 'programs',
  setup(bundler) {
    bundler.onResolve({ filter: /^weft-program:/ }, ({ path }) => ({
      path: path.slice(CARRIED.length),
      namespace: 'program',
    }));
    bundler.onLoad({ filter: /./, namespace: 'program' }, ({ path }) => carriedCode(path, trimmer));
    bundler.onLoad({ filter: /\.[cm]?[jt]s$/, namespace: 'file' }, ({ path }) => withCarriedCode(path));
  },
});
