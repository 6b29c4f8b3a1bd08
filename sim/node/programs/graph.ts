// Which files a program is made of. esbuild resolves the imports as Node would, with the paths of a tsconfig.json too,
// and its metafile gives the graph. It is shown only each file's imports: its own output would not keep Node's semantics.
import { existsSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { originalPositionFor } from '@jridgewell/trace-mapping';
import { build, type Plugin } from 'esbuild';
import type { Target } from '../../actors/process/runtime/bundle.ts';
import { WeftError } from '../../model/errors.ts';
import { type ProgramFile, packageOf, type Request, readProgramFile } from './files.ts';

export interface Graph {
  /** The entry is first. */
  readonly files: readonly ProgramFile[];
  targetOf(file: ProgramFile, request: Request): Target;
}

export const isInstalled = (path: string): boolean => path.split(sep).includes('node_modules');

function isAddon(path: string): boolean {
  const folder = isInstalled(path) ? packageOf(path)?.folder : undefined;
  return path.endsWith('.node') || (folder !== undefined && existsSync(join(folder, 'binding.gyp')));
}

/** Weft has a stand-in for version 8 of ws. Earlier ones give a text message as a string, so it is not theirs. */
function isSimulatedWs(path: string): boolean {
  const { name, version } = (isInstalled(path) && packageOf(path)?.manifest) || {};
  return name === 'ws' && /^8\./.test(version ?? '') && /^(index\.js|wrapper\.mjs)$/.test(basename(path));
}

/** In forms that esbuild leaves alone if they cannot be resolved. */
const spell = ({ kind, specifier }: Request): string =>
  kind === 'import'
    ? `import(${JSON.stringify(specifier)}).catch(() => {});`
    : `try { require(${JSON.stringify(specifier)}) } catch {}`;

function reading(files: Map<string, ProgramFile>, onRead: (path: string) => void): Plugin {
  return {
    name: 'weft-program',
    setup(bundler) {
      bundler.onLoad({ filter: /./ }, async ({ path }) => {
        if (isAddon(path) || isSimulatedWs(path) || path.endsWith('.wasm')) return { contents: '' };
        onRead(path);
        const file = await readProgramFile(path);
        files.set(path, file);
        return { contents: file.requests.map(spell).join('\n') };
      });
    },
  };
}

function unresolved({ path, map }: ProgramFile, { specifier, at }: Request): WeftError {
  const { line, column } = map ? originalPositionFor(map, at) : at;
  return new WeftError(
    `${relative('.', path)}:${line}:${(column ?? 0) + 1}: Could not resolve "${specifier}". ` +
      'Check its spelling, or install it beside the program.',
  );
}

export async function graphOf(entry: string, onRead: (path: string) => void): Promise<Graph> {
  const folder = dirname(entry);
  const read = new Map<string, ProgramFile>();
  const { metafile } = await build({
    entryPoints: [entry],
    absWorkingDir: folder,
    bundle: true,
    write: false,
    metafile: true,
    platform: 'node',
    // Without a list, it would add the condition "module", which Node does not have.
    conditions: [],
    logLevel: 'silent',
    plugins: [reading(read, onRead)],
  });
  const paths = [...new Set([entry, ...[...read.keys()].sort()])];
  const numbers = new Map(paths.map((path, number) => [path, number]));
  const inputs = new Map(Object.entries(metafile.inputs).map(([name, input]) => [resolve(folder, name), input]));

  function targetOf(file: ProgramFile, request: Request): Target {
    const { kind, specifier } = request;
    if (isBuiltin(specifier)) return 'builtin';
    const found = inputs
      .get(file.path)
      ?.imports.find((one) => one.original === specifier && (one.kind === 'require-call') === (kind === 'require'));
    if (!found || found.external) {
      if (specifier === 'ws') return 'ws';
      if (request.isTried || isInstalled(file.path)) return 'missing';
      throw unresolved(file, request);
    }
    const path = resolve(folder, found.path);
    if (isSimulatedWs(path)) return 'ws';
    if (!isAddon(path)) return numbers.get(path) ?? 'binary';
    // A package that can do without its addon is left to.
    return specifier in (packageOf(file.path)?.manifest.optionalDependencies ?? {}) ? 'missing' : 'addon';
  }
  return { files: paths.map((path) => read.get(path) as ProgramFile), targetOf };
}
