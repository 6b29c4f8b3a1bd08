// One file of a program: what kind of module it is, and what it asks for.
import { existsSync, readFileSync } from 'node:fs';
import { createRequire, isBuiltin } from 'node:module';
import { dirname, extname, join, relative } from 'node:path';
import { TraceMap } from '@jridgewell/trace-mapping';
import type { AnyNode, Position } from 'acorn';
import { fullAncestor } from 'acorn-walk';
import { build } from 'esbuild';
import { messageOf, WeftError } from '../../model/errors.ts';
import { Source } from './compile/source.ts';

export interface Request {
  readonly kind: 'import' | 'require';
  readonly specifier: string;
  /** Whether the code is ready for it to be missing. */
  readonly isTried: boolean;
  readonly at: Position;
}

export interface ProgramFile {
  readonly path: string;
  readonly source: Source;
  /** From the JavaScript that was made of TypeScript or JSX. */
  readonly map?: TraceMap;
  /** Whether it is written with `import`, and its package would have a compiler make CommonJS of it. */
  readonly becomesCommonJs: boolean;
  readonly requests: readonly Request[];
}

interface Manifest {
  readonly name?: string;
  readonly version?: string;
  readonly type?: string;
  readonly optionalDependencies?: object;
}

const readJson = createRequire(import.meta.url);
const TRANSLATED = ['.ts', '.mts', '.cts', '.tsx', '.jsx'];

/** The nearest package.json. */
export function packageOf(path: string): { folder: string; manifest: Manifest } | undefined {
  const folder = dirname(path);
  if (folder === path) return undefined;
  const file = join(folder, 'package.json');
  return existsSync(file) ? { folder, manifest: readJson(file) } : packageOf(folder);
}

/** By `build`, as `transform` would not read the file's tsconfig.json. */
async function translated(path: string): Promise<{ text: string; map: TraceMap }> {
  const { outputFiles } = await build({
    entryPoints: [path],
    outfile: 'translated.js',
    write: false,
    target: 'es2022',
    supported: { 'import-attributes': true },
    keepNames: true,
    sourcemap: 'external',
    sourcesContent: false,
    logLevel: 'silent',
  });
  const [map, text] = ['.map', '.js'].map((ending) => outputFiles.find((one) => one.path.endsWith(ending))?.text ?? '');
  return { text, map: new TraceMap(map) };
}

/** As in Node, a file is an ES module if its name or its package says so, or if it can only be read as one. */
function parsed(path: string, text: string, isModule: boolean): Source {
  const failures: (Error & { pos?: number; loc?: Position })[] = [];
  const kinds = isModule ? ['module'] : extname(path) === '.cjs' ? ['commonjs'] : ['commonjs', 'module'];
  for (const kind of kinds as ('module' | 'commonjs')[]) {
    try {
      return new Source(text, kind);
    } catch (error) {
      failures.push(error as Error);
    }
  }
  const furthest = failures.reduce((best, one) => ((one.pos ?? 0) >= (best.pos ?? 0) ? one : best));
  const { line, column } = furthest.loc ?? { line: 1, column: 0 };
  const reason = messageOf(furthest).replace(` (${line}:${column})`, '');
  throw new WeftError(`${relative('.', path)}:${line}:${column + 1}: ${reason}.`);
}

export function literalOf(node: AnyNode | undefined): string | undefined {
  // wasm-bindgen spells some of its imports with String.raw.
  if (node?.type === 'TaggedTemplateExpression') return literalOf(node.quasi);
  if (node?.type === 'TemplateLiteral' && node.expressions.length === 0) return node.quasis[0].value.raw;
  return node?.type === 'Literal' && typeof node.value === 'string' ? node.value : undefined;
}

export const nameOf = (node: AnyNode): string | undefined =>
  node.type === 'MemberExpression' ? nameOf(node.property) : node.type === 'Identifier' ? node.name : undefined;

const makesRequire = (node: AnyNode | null | undefined): boolean =>
  node?.type === 'CallExpression' && nameOf(node.callee) === 'createRequire';

function requestsOf({ tree }: Source): Request[] {
  const requests: Request[] = [];
  // Bundlers leave the second in their output.
  const requires = new Set(['require', '__require']);
  const isRequire = (callee: AnyNode): boolean =>
    callee.type === 'MemberExpression'
      ? nameOf(callee.object) === 'module' && nameOf(callee) === 'require'
      : requires.has(nameOf(callee) ?? '') || makesRequire(callee);
  fullAncestor(tree, (visited, _, path) => {
    const node = visited as AnyNode;
    const add = (kind: Request['kind'], name: AnyNode | undefined): void => {
      const specifier = literalOf(name);
      if (specifier === undefined) return;
      const isTried =
        path.some(({ type }) => type === 'TryStatement') ||
        (path.at(-2)?.type === 'MemberExpression' && node.type === 'ImportExpression');
      requests.push({ kind, specifier, isTried, at: name?.loc?.start as Position });
    };
    if (node.type === 'VariableDeclarator' && node.id.type === 'Identifier' && makesRequire(node.init))
      requires.add(node.id.name);
    else if (node.type === 'CallExpression') {
      // Any function that is given the name of one of Node's modules may load it.
      const [first] = node.arguments;
      if (isRequire(node.callee) || isBuiltin(literalOf(first) ?? '')) add('require', first);
    } else if ('source' in node && node.source) add('import', node.source as AnyNode);
  });
  return requests;
}

export const jsonModule = (text: string): Source =>
  new Source(`module.exports = JSON.parse(${JSON.stringify(text)});`, 'commonjs');

export async function readProgramFile(path: string): Promise<ProgramFile> {
  const extension = extname(path);
  const isTranslated = TRANSLATED.includes(extension);
  const { text, map } = isTranslated
    ? await translated(path)
    : { text: new TextDecoder().decode(readFileSync(path)), map: undefined };
  const type = extension.startsWith('.m')
    ? 'module'
    : extension.startsWith('.c')
      ? 'commonjs'
      : packageOf(path)?.manifest.type;
  const source = extension === '.json' ? jsonModule(text) : parsed(path, text, type === 'module');
  const becomesCommonJs = isTranslated && source.isModule && type !== 'module';
  return { path, source, map, becomesCommonJs, requests: requestsOf(source) };
}
