import { createHash } from 'node:crypto';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { fileURLToPath } from 'node:url';
import { createJiti } from 'jiti';
import { entryFile } from '../entry.ts';

const IMPORT = /\b(?:from|import|require|new URL)\s*\(?\s*['"]([^'"\s]+)['"]/g;
const RELATIVE = /^\.{1,2}(\/|$)/;
const INSTALLED = /^.*[/\\]node_modules[/\\](@[^/\\]+[/\\])?[^/\\]+/;
/** A model gets the engine's copies of these. */
const PROVIDED = /^(xstate|zod|weft-testbed|weft-testbed\/programs)$/;
const ENGINE = fileURLToPath(new URL('../..', import.meta.url));
const ENTRIES = ['distributed/task', 'distributed/parts/thread', '../check/check', '../api', '../programs'];

/** A character a byte, as some of the files are no text. */
const textIn = (file: string): string =>
  readFileSync(file, 'latin1')
    .replace(/^\xef\xbb\xbf/, '')
    .replaceAll('\r\n', '\n');

/** The files, and what they import or run by a relative path, with their texts. `packages` follows other imports too. */
function* reachedFrom(roots: readonly string[], packages: boolean): Generator<[file: string, text: string]> {
  const files = new Set(roots);
  const jiti = createJiti(roots[0]);
  for (const file of files) {
    const text = textIn(file);
    const inEngine = file.startsWith(ENGINE);
    yield [file, text];
    for (const [, specifier] of text.matchAll(IMPORT)) {
      const isRelative = RELATIVE.test(specifier);
      if (!isRelative && (!packages || isBuiltin(specifier) || (!inEngine && PROVIDED.test(specifier)))) continue;
      const url = jiti.esmResolve(specifier, { try: true, parentURL: file });
      if (!url?.startsWith('file:')) continue;
      const imported = fileURLToPath(url);
      // The engine's own packages go by their versions.
      const reached = inEngine && !isRelative ? `${INSTALLED.exec(imported)?.[0]}/package.json` : imported;
      if (existsSync(reached)) files.add(reached);
    }
  }
}

/** Of all that decides a run: the model's files and the engine. Where they lie and how their lines end make no difference. */
export function contentHash(modelPath: string, { packages = false } = {}): string {
  const hash = createHash('sha256');
  const roots = [modelPath, ...ENTRIES.map((name) => fileURLToPath(entryFile(name)))];
  for (const [, text] of reachedFrom(roots, packages)) hash.update(`${text.length}\n${text}`);
  return hash.digest('hex');
}

/** One of the model's files that has been written since a time. */
export function writtenSince(modelPath: string, time: number): string | undefined {
  for (const [file] of reachedFrom([modelPath], false)) {
    const { mtimeMs } = statSync(file);
    if (mtimeMs > time && mtimeMs <= Date.now() + 1) return file;
  }
  return undefined;
}
