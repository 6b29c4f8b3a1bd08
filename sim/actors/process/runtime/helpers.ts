// `$weft`: what compiled code calls. It works for whichever instance is running, so code is compiled once for all.
import QuickLRU from 'quick-lru';
import { asyncFunction, asyncMethods, privateAsync } from './async-function.ts';
import { awaiting, delegate, ForAwait } from './async-iteration.ts';
import type { Exports, Module } from './bundle.ts';
import { NOWHERE } from './loop.ts';
import { watch } from './quiet.ts';
import type { Callable } from './realm.ts';
import { running } from './running.ts';
import { isShared } from './shared.ts';
import { unsupported } from './support.ts';

/** Node 20 has none of these. Code that uses one without asking for it first was written for another platform. */
const OTHER_PLATFORMS = new Set(
  `window document location self navigator indexedDB IDBKeyRange localStorage sessionStorage caches WebSocket
  EventSource XMLHttpRequest Worker SharedWorker FileReader postMessage addEventListener requestAnimationFrame
  requestIdleCallback AsyncDisposableStack Deno Bun`.split(/\s+/),
);

const host: unknown = globalThis;
const HostFunction = Function;

let isPackageLoading = false;

/** Runs a module's top level. There, a package may try for a global of another platform, to learn where it is. */
export function loading<TResult>({ path }: Module, run: () => TResult): TResult {
  const outer = isPackageLoading;
  isPackageLoading = path.includes('/node_modules/');
  try {
    return run();
  } finally {
    isPackageLoading = outer;
  }
}

/** The global object, if it has the name. */
function having(name: string): Exports {
  const { globals } = running();
  if (name in globals) return globals;
  if (OTHER_PLATFORMS.has(name) && !isPackageLoading) unsupported(`the global ${name}`);
  throw new ReferenceError(`${name} is not defined`);
}

export function changing<TValue>(target: TValue): TValue {
  if (isShared(target)) running().changes.note(target);
  return target;
}

let isProbing = false;

const helpers = {
  fuel: 0,
  watch,
  /** The computed key whose value is being made. */
  key: undefined as unknown,
  refuel(): void {
    helpers.fuel = running().loop.refuel();
  },
  at: (line: number) => running().loop.at(line),
  /** Notes the line of one of the user's `await`s, once its operand is known. */
  awaitAt(line: number, value: unknown): unknown {
    const { loop } = running();
    loop.ownLine = line;
    loop.packageLine = NOWHERE;
    return value;
  },
  /** Notes a package's line. It is given a call's last argument, as the arguments may run other lines. */
  inside(line: number, value?: unknown): unknown {
    running().loop.packageLine = line;
    return value;
  },
  token: (draw: () => unknown) => running().chance.asToken(draw),
  alive: () => running().loop.alive(),
  thrown: (error: unknown) => running().loop.thrown(error),
  changing,
  get global(): Exports {
    return running().globals;
  },
  having,
  self: (receiver: unknown) => (receiver === host ? running().globals : receiver),
  /** A scope for `with`, in which the names are globals. */
  scopeOf: (names: readonly PropertyKey[]) =>
    new Proxy(running().globals, {
      has: (_, name) => names.includes(name),
      get: (_, name) => (typeof name === 'string' && !isProbing ? having(name) : running().globals)[name as string],
    }),
  /** For `typeof` in such a scope. */
  probe(read: () => unknown): unknown {
    isProbing = true;
    try {
      return read();
    } finally {
      isProbing = false;
    }
  },
  /** An object that stands for `super`. */
  members: (get: Callable, set?: Callable) =>
    new Proxy({}, { get: (_, key) => get(key), set: (_, key, value) => set?.(key, value) === undefined }),
  named: (value: object, name: string) => Reflect.defineProperty(value, 'name', { value: name }),
  async: asyncFunction,
  methods: asyncMethods,
  privateAsync,
  await: awaiting,
  delegate,
  forAwait: () => new ForAwait(),
};

/** The value of a compiled expression. */
export const evaluate = <TValue>(text: string): TValue => new HostFunction('$weft', `return ${text}`)(helpers);

/** Takes `$weftModule` and the given names' values, and gives the code's body. */
export type Compiled = (...given: unknown[]) => Callable;

const scripts = new QuickLRU<string, Compiled>({ maxSize: 1000 });

/** Compiles code that is not in the bundle, once for all instances. */
export function compiledScript(text: string, given: readonly string[]): Compiled {
  const script = scripts.get(text) ?? evaluate<Compiled>(running().code.compile(text, given));
  scripts.set(text, script);
  return script;
}
