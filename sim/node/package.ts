import { createRequire } from 'node:module';
import { dirname } from 'node:path';

const require = createRequire(import.meta.url);

/** The same folder whether Weft runs from source or from `dist`. */
export const PACKAGE_ROOT = dirname(require.resolve('weft-testbed/package.json'));

export const VERSION: string = require('weft-testbed/package.json').version;
