// `node:util`. Its pure functions are Node's own. Those that make promises, queue callbacks or read `process` are here.
import { ASYNC_FUNCTION_PROTOTYPE, ASYNC_GENERATOR_FUNCTION_PROTOTYPE } from '../runtime/async-function.ts';
import type { Code, Exports } from '../runtime/bundle.ts';
import { changing } from '../runtime/helpers.ts';
import { isPromise, SimulatedPromise } from '../runtime/promise.ts';
import { type Callable, invalidType, nodeError, PROMISIFY, pick } from '../runtime/realm.ts';
import { running } from '../runtime/running.ts';
import { share } from '../runtime/shared.ts';

const PURE = `format formatWithOptions inherits isDeepStrictEqual stripVTControlCharacters toUSVString isArray isBoolean
  isBuffer isDate isError isFunction isNull isNullOrUndefined isNumber isObject isPrimitive isRegExp isString isSymbol
  isUndefined _extend getSystemErrorName getSystemErrorMap parseEnv MIMEType MIMEParams`;

const ownProcess = (): NodeJS.Process => running().require<NodeJS.Process>('process');

function functionOf(name: string, value: unknown): Callable {
  if (typeof value !== 'function') throw invalidType(name, 'of type function', value);
  return value as Callable;
}

function promisify(given: unknown): Callable {
  const original = functionOf('original', given);
  const marked = (value: Callable): Callable => Object.defineProperty(value, PROMISIFY, { value, configurable: true });
  const custom = Reflect.get(original, PROMISIFY);
  if (custom) return marked(functionOf('util.promisify.custom', custom));
  function promised(this: unknown, ...values: unknown[]): Promise<unknown> {
    return new SimulatedPromise((resolve, reject) => {
      original.call(this, ...values, (error: unknown, value: unknown) => (error ? reject(error) : resolve(value)));
    });
  }
  Object.setPrototypeOf(promised, Object.getPrototypeOf(original));
  return Object.defineProperties(marked(promised), Object.getOwnPropertyDescriptors(original));
}

function callbackify(given: unknown): Callable {
  const original = functionOf('original', given);
  function callbackified(this: unknown, ...values: unknown[]): void {
    const callback = functionOf('last argument', values.pop()).bind(this);
    const { loop } = running();
    const falsy = (reason: unknown): Error =>
      Object.assign(nodeError(Error, 'ERR_FALSY_VALUE_REJECTION', 'Promise was rejected with falsy value'), { reason });
    (original.apply(this, values) as Promise<unknown>).then(
      (value) => loop.nextTick(() => callback(null, value)),
      (reason) => loop.nextTick(() => callback(reason || falsy(reason))),
    );
  }
  return Object.defineProperties(callbackified, {
    ...Object.getOwnPropertyDescriptors(original),
    length: { value: original.length + 1 },
    name: { value: `${original.name}Callbackified` },
  });
}

function deprecate(original: Callable, message: string, code?: string): Callable {
  let hasWarned = false;
  function deprecated(this: unknown, ...values: unknown[]): unknown {
    if (!hasWarned) ownProcess().emitWarning(message, 'DeprecationWarning', code);
    hasWarned = true;
    return new.target ? Reflect.construct(original, values, new.target) : original.apply(this, values);
  }
  if (original.prototype) deprecated.prototype = original.prototype;
  return Object.setPrototypeOf(deprecated, original);
}

/** A process starts without NODE_DEBUG, so no section is enabled. */
function debuglog(_section: string, onFirstUse?: Callable): Callable {
  let isUsed = false;
  const log = (): void => {
    if (!isUsed && typeof onFirstUse === 'function') onFirstUse(() => {});
    isUsed = true;
  };
  return Object.assign(log, { enabled: false });
}

/** The setter of its `defaultOptions` would change the host's without notice. */
function inspecting(host: Callable & { defaultOptions: object }): Callable {
  const defaults = share(host.defaultOptions);
  const inspect = Object.assign((...values: unknown[]) => host(...values), host);
  return Object.defineProperty(inspect, 'defaultOptions', {
    get: () => defaults,
    set: (options) => Object.assign(changing(defaults), options),
  });
}

export function util({ borrowed }: Code): Exports {
  const host = borrowed.util as Exports & { types: Record<string, Callable>; parseArgs?: Callable };
  const inherits = (value: unknown, prototype: object): boolean =>
    Object.prototype.isPrototypeOf.call(prototype, value as object);
  const isAsyncGenerator = (value: unknown): boolean => inherits(value, ASYNC_GENERATOR_FUNCTION_PROTOTYPE);
  const { types, parseArgs } = host;
  return {
    ...pick(host, PURE),
    inspect: inspecting(host.inspect as Parameters<typeof inspecting>[0]),
    types: {
      ...types,
      isPromise,
      isAsyncFunction: (value: unknown) => inherits(value, ASYNC_FUNCTION_PROTOTYPE) || isAsyncGenerator(value),
      isGeneratorFunction: (value: unknown) => types.isGeneratorFunction(value) || isAsyncGenerator(value),
    },
    ...(parseArgs && {
      parseArgs: (config?: { args?: unknown }) =>
        parseArgs({ ...config, args: config?.args ?? ownProcess().argv.slice(2) }),
    }),
    TextEncoder,
    TextDecoder,
    promisify: Object.assign(promisify, { custom: PROMISIFY }),
    callbackify,
    deprecate,
    debuglog,
    debug: debuglog,
  };
}
