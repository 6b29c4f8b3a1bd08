// `node:path` and `node:url`: Node's own functions, but for those that would look at the host's working directory.
import type { PlatformPath } from 'node:path';
import type { Code, Exports } from '../runtime/bundle.ts';
import { type Callable, invalidType, pick } from '../runtime/realm.ts';
import { running } from '../runtime/running.ts';

const PURE = 'normalize isAbsolute join dirname basename extname format parse sep delimiter';

function flavour(host: PlatformPath): Exports {
  const resolve = (...parts: string[]): string => host.resolve(running().cwd, ...parts);
  const relative = (from: string, to: string): string => host.relative(resolve(from), resolve(to));
  return { ...pick(host, PURE), resolve, relative };
}

export function path({ borrowed }: Code): Exports {
  const host = borrowed.path as unknown as PlatformPath;
  const posix = { ...flavour(host.posix ?? host), toNamespacedPath: (name: unknown) => name };
  // The viewer's port has no win32.
  const both = { posix, ...(host.win32 && { win32: flavour(host.win32) }) };
  for (const one of Object.values(both)) Object.assign(one, both);
  return posix;
}

export function url({ borrowed }: Code): Exports {
  const host = borrowed.url as Record<string, Callable>;
  return {
    ...pick(host, 'parse format resolve resolveObject Url urlToHttpOptions domainToASCII domainToUnicode'),
    URL,
    URLSearchParams,
    fileURLToPath: (file: unknown, options?: object) => host.fileURLToPath(file, { windows: false, ...options }),
    pathToFileURL(file: unknown, options?: { windows?: boolean }): unknown {
      if (typeof file !== 'string') throw invalidType('path', 'of type string', file);
      if (options?.windows) return host.pathToFileURL(file, options);
      const absolute = running().require<PlatformPath>('path').resolve(file);
      return host.pathToFileURL(file.endsWith('/') ? `${absolute}/` : absolute, { windows: false });
    },
  };
}
