import { createRequire } from 'node:module';
import { dirname, extname, posix, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const require = createRequire(import.meta.url);
const HERE = fileURLToPath(import.meta.url);

const manifest: {
  name: string;
  version: string;
  exports: Record<string, string | { default: string }>;
} = require('weft-testbed/package.json');

/** The same folder whether Weft runs from source or from `dist`. */
export const PACKAGE_ROOT = dirname(require.resolve('weft-testbed/package.json'));

export const VERSION = manifest.version;

/** The manifest names built files, but the copy of Weft that is running may be the source. */
const runningCopyOf = (built: string): string =>
  resolve(dirname(HERE), '../..', posix.relative('dist', built)).replace(/\.js$/, extname(HERE));

/** The file of each module that the package exports, by the name that imports it, such as `weft-testbed/kit`. */
export const PACKAGE_ENTRIES: ReadonlyMap<string, string> = new Map(
  Object.entries(manifest.exports).flatMap(([subpath, target]) =>
    typeof target === 'string' ? [] : [[posix.join(manifest.name, subpath), runningCopyOf(target.default)] as const],
  ),
);
