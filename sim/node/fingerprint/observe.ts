// Notes what this thread loads and reads, by wrapping Node's own functions. This file imports nothing of the engine,
// so that it can start first and see the engine being loaded too.
import childProcess from 'node:child_process';
import fs from 'node:fs';
import Module from 'node:module';
import net from 'node:net';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { MessageChannel, type MessagePort, receiveMessageOnPort } from 'node:worker_threads';
import { currentDigest, isPath, type Kind } from './inputs.ts';

export interface Observation {
  readonly kind: Kind;
  /** A path as it was given, or a name. */
  readonly subject: string;
  /** At the time of the first read. */
  readonly digest: string;
}

/** The functions of node:fs that read, each in its callback, Sync and promise form. */
const FS_READS: Partial<Record<Kind, string[]>> = {
  file: ['readFile', 'open', 'openAsBlob', 'copyFile', 'stat', 'lstat', 'readlink'],
  entry: ['exists', 'access'],
  folder: ['readdir', 'opendir'],
};
const COMMANDS = ['exec', 'execFile', 'spawn', 'fork'];

const ENGINE = fileURLToPath(new URL('../..', import.meta.url));
/** Only for its version and its entries. It lies outside the build, and so has no name that another machine knows. */
const MANIFEST = Module.createRequire(import.meta.url).resolve('weft-testbed/package.json');
const TOOLS = /[/\\]node_modules[/\\](jiti|tsx|esbuild|tinypool|bullmq|ioredis|picocolors)[/\\]/;
/** What the compiler loads and caches depends on what it has compiled before, and not on the model. */
const COMPILER_FILES = /[/\\]node_modules[/\\](jiti|\.cache)[/\\]/;
const COMPILER_CACHES = [join(tmpdir(), 'jiti', sep), join(tmpdir(), 'tsx-')];

const observations = new Map<string, Observation>();
let pauses = 0;
let isObserving = false;
let importedUrls: MessagePort | undefined;

/** For Weft's own reads and writes, which are no input of a model. No model may run until the work has ended. */
export function unobserved<TResult>(work: () => TResult): TResult {
  const resume = (): void => void pauses--;
  let result: TResult | undefined;
  pauses++;
  try {
    result = work();
    return result;
  } finally {
    if (result instanceof Promise) result.then(resume, resume);
    else resume();
  }
}

/** The files of the calls that led here, innermost first. */
function callers(): string[] {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Object.assign(Error, { stackTraceLimit: 16, prepareStackTrace: (_: Error, sites: NodeJS.CallSite[]) => sites });
  const sites = new Error().stack as unknown as NodeJS.CallSite[];
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  const [own, ...files] = sites.flatMap((site) => site.getFileName() ?? []);
  return files.filter((file) => file !== own).map((file) => (file.startsWith('file:') ? fileURLToPath(file) : file));
}

/** Weft, its tools and Node look at much that differs between machines. Of all that, only the sources count. */
function concernsModel(kind: Kind, subject: string, isListing: boolean): boolean {
  const stack = callers();
  if (stack[0]?.startsWith('node:internal/modules')) return kind === 'file';
  if (stack[0]?.startsWith('node:') && !isPath(kind)) return false;
  const caller = stack.find((file) => !file.startsWith('node:')) ?? '';
  if (caller.startsWith(ENGINE) || TOOLS.test(caller)) {
    const isSource = basename(subject) !== 'package.json' && !COMPILER_CACHES.some((at) => subject.startsWith(at));
    return kind === 'file' && !isListing && isSource && fs.existsSync(subject);
  }
  // Packages look through all variables for their own. Those that they then read are noted.
  return !(isListing && kind !== 'file' && caller.includes('node_modules'));
}

/** `isListing` marks a look at what there is, rather than at its content. `isSure` skips asking who looks. */
function note(kind: Kind, target: unknown, { isListing = false, isSure = false } = {}): void {
  if (pauses > 0 || typeof target === 'number' || typeof target === 'symbol') return;
  const text = String(target);
  const subject = text.startsWith('file:') ? fileURLToPath(text) : text;
  const key = `${kind} ${subject}`;
  if (observations.has(key) || COMPILER_FILES.test(subject) || subject === MANIFEST) return;
  unobserved(() => {
    if (!isSure && !concernsModel(kind, subject, isListing)) return;
    observations.set(key, { kind, subject, digest: currentDigest(kind, subject) });
  });
}

/** Has every form of these functions that Node has call `before` first. */
function wrap(owners: object[], names: string[], before: (name: string, given: unknown[]) => void): void {
  for (const owner of owners) {
    for (const name of names.flatMap((stem) => [stem, `${stem}Sync`]).filter((form) => form in owner)) {
      const apply = (original: () => unknown, self: unknown, given: unknown[]): unknown => {
        before(name, given);
        return Reflect.apply(original, self, given);
      };
      Reflect.set(owner, name, new Proxy(Reflect.get(owner, name), { apply }));
    }
  }
}

function observeFiles(): void {
  for (const [kind, names] of Object.entries(FS_READS) as [Kind, string[]][]) {
    wrap([fs, fs.promises], names, (name, [path, options]) => {
      const onlyWrites = name.startsWith('open') && /^(w|ax?$)/.test(String(options));
      const isTree = kind === 'folder' && (options as { recursive?: boolean } | undefined)?.recursive;
      if (!onlyWrites) note(isTree ? 'tree' : kind, path, { isListing: name.includes('stat') });
    });
  }
  wrap([process], ['dlopen'], (_, [, file]) => note('file', file, { isSure: true }));
  wrap([process], ['cwd'], () => pauses > 0 || note('cwd', unobserved(process.cwd), { isListing: true }));
  wrap([childProcess, fs, fs.promises, globalThis], [...COMMANDS, 'glob', 'cp', 'fetch'], (name) => note('call', name));
  wrap([net.Socket.prototype], ['connect'], () => note('call', 'a socket'));
}

function observeEnvironment(): void {
  const noting =
    (trap: 'get' | 'has' | 'getOwnPropertyDescriptor' | 'ownKeys', isListing: boolean) =>
    (env: NodeJS.ProcessEnv, name?: string | symbol) => {
      note(name === undefined ? 'environment' : 'variable', name ?? '', { isListing });
      return Reflect.apply(Reflect[trap], undefined, [env, name]);
    };
  process.env = new Proxy(process.env, {
    get: noting('get', false),
    has: noting('has', false),
    getOwnPropertyDescriptor: noting('getOwnPropertyDescriptor', true),
    ownKeys: noting('ownKeys', true),
    // By default it would be redefined, which process.env refuses.
    set: (env, name, value) => Reflect.set(env, name, value),
  });
}

/** Node looks for a module without node:fs. What `require` has not found is noted, as it may be there another time. */
function observeMissingModules(): void {
  const apply = (resolver: () => string, self: unknown, given: [string, NodeJS.Module?]): string => {
    try {
      return Reflect.apply(resolver, self, given);
    } catch (error) {
      const [request, parent] = given;
      const from = parent?.filename && !TOOLS.test(parent.filename) ? dirname(parent.filename) : undefined;
      for (const folder of (from && (request.startsWith('.') ? [from] : parent?.paths)) || []) {
        for (const ending of ['', '.js', '.json']) note('entry', resolve(folder, request + ending), { isSure: true });
      }
      throw error;
    }
  };
  Reflect.set(Module, '_resolveFilename', new Proxy(Reflect.get(Module, '_resolveFilename'), { apply }));
}

/** Node 20 reads an ES module through node:fs, unless a loader such as tsx has moved that to another thread. */
function observeImports(): void {
  type Load = (url: string, context: object) => unknown;
  const { registerHooks } = Module as { registerHooks?: (hooks: { load: (...given: never[]) => unknown }) => void };
  if (registerHooks) {
    const load = (url: string, context: object, next: Load): unknown => {
      if (url.startsWith('file:')) note('file', url, { isSure: true });
      return next(url, context);
    };
    registerHooks({ load });
  } else if (/--(import|require|(experimental-)?loader)/.test(`${process.execArgv} ${process.env.NODE_OPTIONS}`)) {
    const { port1, port2 } = new MessageChannel();
    const hooks = `let port;
      export const initialize = (given) => { port = given; };
      export const load = (url, context, next) => (url.startsWith('file:') && port.postMessage(url), next(url, context));`;
    Module.register(`data:text/javascript,${encodeURIComponent(hooks)}`, { data: port2, transferList: [port2] });
    importedUrls = port1;
  }
}

/** Starts observing, for the rest of the thread's life. Returns the number of observations so far. */
export function observe(): number {
  if (isObserving) return observed().length;
  isObserving = true;
  observeImports();
  observeMissingModules();
  observeFiles();
  observeEnvironment();
  Module.syncBuiltinESMExports();
  return 0;
}

/** In the order of their first reads. */
export function observed(): Observation[] {
  const next = (): string | undefined => importedUrls && receiveMessageOnPort(importedUrls)?.message;
  for (let url = next(); url !== undefined; url = next()) note('file', url, { isSure: true });
  return [...observations.values()];
}
