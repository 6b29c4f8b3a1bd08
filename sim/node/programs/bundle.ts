// Makes a bundle of a program: graph.ts finds its files, compile/ turns each into a function, and shapes.ts notes what
// Node's own modules have. The modules stay apart, and each process links them as Node would.
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { basename, dirname, posix, relative, resolve, sep } from 'node:path';
import { originalPositionFor } from '@jridgewell/trace-mapping';
import type { Position } from 'acorn';
import type { Message } from 'esbuild';
import { SIMULATED_MODULES } from '../../actors/process/builtins/registry.ts';
import {
  type Bundle,
  COMMONJS_NAMES,
  type Module,
  type Place,
  PROGRAM_FOLDER,
} from '../../actors/process/runtime/bundle.ts';
import { isWeftError, WeftError } from '../../model/errors.ts';
import { assetsOf } from './assets.ts';
import { compile, UNFOLLOWED } from './compile/compile.ts';
import type { PlaceOf } from './compile/instrument.ts';
import { jsonModule, type ProgramFile } from './files.ts';
import { type Graph, graphOf, isInstalled } from './graph.ts';
import type { JsonTrimmer } from './json-trimmer.ts';
import { shapesOf } from './shapes.ts';

/** The folder of the package that a path is in. */
const PACKAGE = /^(.*\/)?node_modules\/(@[^/]+\/)?[^/]+/;

export interface BundleOptions {
  /** Is told of each file before it is read, so it also hears of one that cannot be. */
  onRead?(path: string): void;
  /** For a bundle that is to be passed on. */
  readonly trimmer?: JsonTrimmer;
  /** May add to each file's text before it is compiled. */
  edit?(file: ProgramFile): void;
}

/** Where a module believes that it is: a place that does not depend on where the project lies. */
function virtualPath(folder: string, file: string): string {
  const parts = relative(folder, file).split(sep);
  const installed = parts.indexOf('node_modules');
  return posix.join(PROGRAM_FOLDER, ...(installed < 0 ? parts : parts.slice(installed)));
}

/** Numbers the lines of a file as they are asked for, and adds them to `places`. */
function numbering({ map }: ProgramFile, file: string, places: Place[]): PlaceOf {
  const numbers = new Map<number, number>();
  return ({ loc }, within) => {
    const start = loc?.start as Position;
    const { line } = map ? originalPositionFor(map, start) : start;
    if (line === null) return undefined;
    if (!numbers.has(line)) numbers.set(line, places.push({ file, line, ...(within && { within }) }) - 1);
    return numbers.get(line);
  };
}

function bundleOf(entry: string, { files, targetOf }: Graph, { onRead, trimmer, edit }: BundleOptions): Bundle {
  const folder = dirname(entry);
  const places: Place[] = [];
  const sources: Record<string, string> = {};
  const builtins = new Set(SIMULATED_MODULES);
  const texts: string[] = [];
  // The lines of a package are followed if the user's code imports it. What that package rests on, such as a wrapper
  // round `fs`, would only hide them.
  const packageAt = (path: string): string | undefined =>
    PACKAGE.exec(relative(folder, path).replaceAll(sep, '/'))?.[0];
  const imported = new Set(
    files
      .filter(({ path }) => packageAt(path) === undefined)
      .flatMap((file) => file.requests.map((request) => targetOf(file, request)))
      .map((target) => (typeof target === 'number' ? packageAt(files[target].path) : undefined)),
  );
  const modules = files.map((file): Module => {
    const { path, becomesCommonJs } = file;
    edit?.(file);
    const json = trimmer?.trimmed(path);
    const source = json === undefined ? file.source : jsonModule(json);
    const name = relative(folder, path)
      .replaceAll(sep, '/')
      .replace(/^(.*\/)?node_modules\//, '');
    const isPackage = packageAt(path) !== undefined;
    const isFollowed = (!isPackage || imported.has(packageAt(path))) && !name.endsWith('.json');
    if (isFollowed) sources[name] = readFileSync(path, 'utf8');
    const given = source.isModule && !becomesCommonJs ? [] : COMMONJS_NAMES;
    const { text, linkage } = compile(
      source,
      given,
      isFollowed ? { placeOf: numbering(file, name, places), isPackage } : UNFOLLOWED,
    );
    texts.push(text);
    const targets: Module['targets'] = { import: {}, require: {} };
    for (const request of file.requests) {
      const target = targetOf(file, request);
      targets[request.kind][request.specifier] = target;
      if (target === 'builtin') builtins.add(request.specifier.replace('node:', ''));
    }
    return { path: virtualPath(folder, path), targets, linkage, becomesCommonJs };
  });
  const { present, absent } = assetsOf(files);
  const assets = present.map((path) => {
    onRead?.(path);
    if (!isInstalled(path)) trimmer?.whole.add(relative('.', path));
    return [virtualPath(folder, path), readFileSync(path, 'base64')];
  });
  return {
    entry: basename(entry),
    text: `[${texts.join(',\n')}]`,
    modules,
    places,
    sources,
    assets: Object.fromEntries(assets),
    absent: absent.map((path) => virtualPath(folder, path)),
    shapes: shapesOf([...builtins]),
  };
}

/** esbuild wraps what a plugin throws, which may be the failure of another run of esbuild. */
function explained(error: unknown, entry: string): unknown {
  const [first] = (error as { errors?: Message[] }).errors ?? [];
  if (!first) return error;
  if (first.detail) return isWeftError(first.detail) ? first.detail : explained(first.detail, entry);
  const { text, location } = first;
  const place = location
    ? `${relative('.', resolve(location.file))}:${location.line}:${location.column + 1}`
    : relative('.', entry);
  return new WeftError(`${place}: ${text}${text.endsWith('.') ? '' : '.'}`);
}

/** The program at `path`, with all that it imports. It is not run here. */
export async function bundleProgram(path: string, options: BundleOptions = {}): Promise<Bundle> {
  if (!existsSync(path)) throw new WeftError(`${relative('.', path)}: No such program file.`);
  const entry = realpathSync(path);
  const graph = await graphOf(entry, (file) => options.onRead?.(file)).catch((error) =>
    Promise.reject(explained(error, entry)),
  );
  for (const file of options.trimmer ? graph.files : []) {
    for (const request of file.requests) {
      const target = graph.targetOf(file, request);
      if (typeof target === 'number')
        await options.trimmer?.noteImport(file.path, request.specifier, graph.files[target].path);
    }
  }
  return bundleOf(entry, graph, options);
}
