// Node's pure modules. Only what is named here is lent to a program, as the rest may reach the host or its clock.
import type { PlatformPath } from 'node:path';
import type { Exports } from '../runtime/bundle.ts';
import { type Callable, callbackOf, PROMISIFY, pick, type Realm } from '../runtime/realm.ts';

export function path(realm: Realm): Exports {
  const host = realm.code.borrowed.path as unknown as PlatformPath;
  const posix = host.posix ?? host;
  const resolve = (...parts: string[]): string => posix.resolve(realm.cwd, ...parts);
  const relative = (from: string, to: string): string => posix.relative(resolve(from), resolve(to));
  const own = { ...posix, resolve, relative, win32: host.win32 };
  return Object.assign(own, { posix: own });
}

export function url(realm: Realm): Exports {
  const host = realm.code.borrowed.url as Record<string, Callable>;
  return {
    ...pick(host, 'parse format resolve Url urlToHttpOptions domainToASCII domainToUnicode'),
    URL,
    URLSearchParams,
    fileURLToPath: (file: string | URL) => decodeURIComponent(new URL(file).pathname),
    pathToFileURL(file: string): URL {
      const parts = realm.require<PlatformPath>('path').resolve(file).split('/');
      return new URL(`file://${parts.map(encodeURIComponent).join('/')}`);
    },
  };
}

export function util(realm: Realm): Exports {
  const promisify = (original: Callable & { [PROMISIFY]?: Callable }): Callable =>
    original[PROMISIFY] ??
    function (this: unknown, ...values: unknown[]) {
      return new realm.Promise((resolve, reject) => {
        original.call(this, ...values, (error: unknown, value: unknown) => (error ? reject(error) : resolve(value)));
      });
    };
  const callbackify = (original: (...values: unknown[]) => Promise<unknown>): Callable =>
    function (this: unknown, ...values: unknown[]) {
      const callback = callbackOf(values.pop());
      original.apply(this, values).then(
        (value) => realm.loop.nextTick(() => callback.call(this, null, value)),
        (error) => realm.loop.nextTick(() => callback.call(this, error)),
      );
    };
  const host = realm.code.borrowed.util as Exports;
  return {
    ...pick(host, 'format formatWithOptions inspect inherits isDeepStrictEqual stripVTControlCharacters toUSVString'),
    ...pick(host, 'isArray isBuffer isDate isError isFunction isNumber isObject isRegExp isString isUndefined _extend'),
    ...pick(host, 'getSystemErrorName parseArgs parseEnv MIMEType'),
    types: { ...(host.types as object), isPromise: (value: unknown) => value instanceof realm.Promise },
    TextEncoder,
    TextDecoder,
    promisify: Object.assign((original: Callable) => promisify(callbackOf(original)), { custom: PROMISIFY }),
    callbackify,
    deprecate: (original: Callable) => original,
    debuglog: () => Object.assign(() => {}, { enabled: false }),
  };
}

type Assert = Record<string, Callable> & { AssertionError: new (options: object) => Error };

const COMPARISONS = `AssertionError fail equal notEqual deepEqual notDeepEqual strictEqual notStrictEqual deepStrictEqual
  notDeepStrictEqual partialDeepStrictEqual throws doesNotThrow ifError match doesNotMatch`;

function assertions(realm: Realm, host: Assert): Exports {
  // Without a message, Node would quote the caller's source from the real disk.
  const ok = (value: unknown, message: unknown = 'The expression evaluated to a falsy value'): unknown =>
    host.ok(value, message);
  const settling =
    (judge: Callable) =>
    (subject: unknown, ...expectation: unknown[]): Promise<unknown> =>
      new realm.Promise((resolve) => resolve(typeof subject === 'function' ? subject() : subject)).then(
        () => judge(() => {}, ...expectation),
        (error) =>
          judge(
            () => {
              throw error;
            },
            ...expectation,
          ),
      );
  const own = { ok, rejects: settling(host.throws), doesNotReject: settling(host.doesNotThrow) };
  return Object.assign(ok, pick(host, COMPARISONS), own);
}

export function assert(realm: Realm): Exports {
  const host = realm.code.borrowed.assert as Assert;
  const strict = assertions(realm, host.strict as unknown as Assert);
  return Object.assign(assertions(realm, host), { strict: Object.assign(strict, { strict }) });
}

/** A function that Node runs on its thread pool, from its `Sync` form. Its end is a step. */
export function inBackground(realm: Realm, run: Callable): Callable {
  return (...values) => {
    const callback = callbackOf(values.pop());
    let outcome: unknown[];
    try {
      outcome = [null, run(...values)];
    } catch (error) {
      outcome = [error];
    }
    realm.port.ask({ call: 'compute' }, () => callback(...outcome));
  };
}

/** Each `NAMESync` of `host`, and `NAME`, which takes a callback. */
export function bothForms(realm: Realm, host: Exports | undefined, names: string): Exports {
  const forms = Object.entries(pick(host, names.replace(/\w+/g, '$&Sync'))).flatMap(([name, run]) => [
    [name, run],
    [name.replace(/Sync$/, ''), inBackground(realm, run as Callable)],
  ]);
  return Object.fromEntries(forms);
}

export function zlib(realm: Realm): Exports {
  const names = 'gzip gunzip deflate inflate deflateRaw inflateRaw unzip brotliCompress brotliDecompress';
  return { ...pick(realm.code.borrowed.zlib, 'crc32'), ...bothForms(realm, realm.code.borrowed.zlib, names) };
}
