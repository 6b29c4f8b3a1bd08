// The one door to a model's code. Its answers are remembered, so it may not read the clock or draw a random number.
// The sources of those are wrapped for good when Weft is loaded, so that code which keeps a reference to one is seen too.
import { blameModel, ModelError } from '../model/errors.ts';

type Builtin = (...values: unknown[]) => unknown;

/** Whose calls count: nobody's, those that the model's own files make, or a package's too. */
type Watched = 'none' | 'own' | 'all';

interface Watch {
  watched: Watched;
  /** The first source of chance or time that the running code has used. */
  caught: string | undefined;
  /** Stands in for `Math.random`, where a model has listed its outcomes. */
  draw: (() => number) | undefined;
  /** Each wrapper, and the name of each function that one wraps. */
  readonly wrappers: WeakSet<object>;
  readonly wrapped: Map<unknown, string>;
}

// Global, because a user's model may import `trusted` from another copy of Weft.
const shared = globalThis as { [key: symbol]: Watch | undefined };
const WATCH = Symbol.for('weft.watch');
shared[WATCH] ??= { watched: 'none', caught: undefined, draw: undefined, wrappers: new WeakSet(), wrapped: new Map() };
const watch: Watch = shared[WATCH];

const RANDOM = 'Math.random()';

/** Whether the call that has just reached `trap` counts. */
function counts(trap: (...values: never[]) => unknown): boolean {
  if (watch.watched !== 'own') return watch.watched === 'all';
  const trace = { stack: '' };
  Error.captureStackTrace?.(trace, trap);
  // In a page all code is one bundle, so no caller can be told to be the model's own.
  return /^\s*at (?!.*(node_modules|node:|blob:|data:|https?:))/.test(trace.stack.split('\n')[1] ?? '');
}

function wrap(holder: object, key: string, name: string): void {
  const real = Reflect.get(holder, key) as Builtin;
  if (watch.wrappers.has(real)) return;
  const traps = {
    apply(target: Builtin, self: unknown, values: unknown[]): unknown {
      if (watch.watched === 'all' && watch.draw && name === RANDOM) return watch.draw();
      if (counts(traps.apply)) watch.caught ??= name;
      return Reflect.apply(target, self, values);
    },
    construct(target: Builtin, values: unknown[], subclass: Builtin): object {
      if (values.length === 0 && counts(traps.construct)) watch.caught ??= `new ${name}`;
      return Reflect.construct(target, values, subclass);
    },
  };
  const wrapper = new Proxy(real, traps);
  watch.wrappers.add(wrapper);
  Reflect.set(holder, key, wrapper);
  // A date's `constructor` must go on being `Date`. That class has uses that read no clock, so holding it is no sign.
  if (key === 'Date') real.prototype.constructor = wrapper;
  else watch.wrapped.set(real, name);
}

let globals: readonly unknown[] = [];

/** A test may have put a fake in the place of one of these since the last time. */
function wrapGlobals(): void {
  if (globals[0] === Math.random && globals[1] === Date && globals[2] === Date.now) return;
  wrap(Math, 'random', RANDOM);
  wrap(globalThis, 'Date', 'Date()');
  wrap(Date, 'now', 'Date.now()');
  wrap(performance, 'now', 'performance.now()');
  globals = [Math.random, Date, Date.now];
}

function wrapModules(): void {
  const wrapAll = (holder: object, holderName: string, keys: readonly string[]): void => {
    for (const key of keys.filter((key) => key in holder)) wrap(holder, key, `${holderName}.${key}()`);
  };
  wrapAll(Object.getPrototypeOf(crypto), 'crypto', ['getRandomValues', 'randomUUID']);
  if (typeof process === 'undefined' || !process.getBuiltinModule) return;
  const nodeCrypto = process.getBuiltinModule('node:crypto');
  wrapAll(nodeCrypto, 'crypto', ['randomInt', 'randomBytes', 'randomFillSync', 'randomUUID']);
  wrapAll(process.hrtime, 'process.hrtime', ['bigint']);
  wrapAll(process, 'process', ['hrtime', 'uptime']);
  process.getBuiltinModule('node:module').syncBuiltinESMExports();
}

wrapGlobals();
wrapModules();

/** If this is a source of chance or time as it was before Weft was loaded, its name. Calls of it cannot be seen. */
export const unwatchedSource = (value: unknown): string | undefined => watch.wrapped.get(value);

export function impure(message: string): ModelError {
  return new ModelError(message, { code: 'impure-model' });
}

/** JavaScript gives these errors no code. */
export const isMutation = (error: unknown): boolean =>
  error instanceof TypeError && /read.only|not extensible|Cannot delete/.test(error.message);

/** Runs a model's code, and refuses it if it uses a source of chance or time. */
export function purely<TResult>(where: () => string, run: () => TResult): TResult {
  wrapGlobals();
  const { watched } = watch;
  watch.watched = 'all';
  try {
    const result = run();
    if (watch.caught === undefined) return result;
    const remedy =
      watch.caught === RANDOM ? 'List its outcomes, as actor(machine, { random: [0, 0.5] })' : 'Make that a choice';
    throw impure(
      `${where()} is impure: it calls ${watch.caught}. ${remedy}, so that Weft can try every outcome. ` +
        'If nothing depends on the result, put the call inside trusted(() => ...).',
    );
  } catch (error) {
    throw blameModel(
      isMutation(error) ? `${where()} changes a frozen context or event, where it must copy` : where(),
      error,
    );
  } finally {
    watch.watched = watched;
    watch.caught = undefined;
  }
}

/** Runs a model's code with `draw` in the place of `Math.random`. */
export function drawing<TResult>(draw: () => number, run: () => TResult): TResult {
  watch.draw = draw;
  try {
    return run();
  } finally {
    watch.draw = undefined;
  }
}

let modelRuns = false;

/** Whether the code that runs now is a model's or xstate's, and not Weft's own handling of values. */
export const inModel = (): boolean => modelRuns;

export function asModel<TResult>(run: () => TResult, runs = true): TResult {
  const outer = modelRuns;
  modelRuns = runs;
  try {
    return run();
  } finally {
    modelRuns = outer;
  }
}

/**
 * Vouches for code that reads the clock, draws random numbers or keeps a variable, but whose result depends on none.
 * With `packages`, it vouches only for what installed packages do on its behalf.
 */
export function trusted<TResult>(run: () => TResult, only?: 'packages'): TResult {
  const { watched } = watch;
  watch.watched = only && watched !== 'none' ? 'own' : 'none';
  try {
    return run();
  } finally {
    watch.watched = watched;
  }
}
