import { createRequire } from 'node:module';
import { extname } from 'node:path';
import { pathToFileURL } from 'node:url';

const EXTENSION = extname(import.meta.url);

/** A file of this folder or below, as it is now running: `.ts` from source, `.js` once built. */
export function entryFile(name: string): URL {
  return new URL(`./${name}${EXTENSION}`, import.meta.url);
}

/** Node's arguments for a thread or process that loads an entry file. Only the source needs a loader. */
export function entryArguments(): string[] {
  if (EXTENSION !== '.ts') return [];
  // `--import tsx` does nothing off the main thread.
  const loader = new URL(
    'dist/esm/api/index.mjs',
    pathToFileURL(createRequire(import.meta.url).resolve('tsx/package.json')),
  );
  const register = `import { register } from ${JSON.stringify(loader)}; register();`;
  return ['--import', `data:text/javascript,${encodeURIComponent(register)}`];
}
