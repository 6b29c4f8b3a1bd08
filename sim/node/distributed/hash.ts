import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { fileURLToPath } from 'node:url';
import { createJiti } from 'jiti';
import { entryFile } from '../entry.ts';

const IMPORT = /\b(?:from|import|require|new URL)\s*\(?\s*['"]([^'"\s]+)['"]/g;
const RELATIVE = /^\.{1,2}(\/|$)/;
const INSTALLED = /^.*[/\\]node_modules[/\\](@[^/\\]+[/\\])?[^/\\]+/;
const ENTRIES = ['distributed/task', 'distributed/parts/thread', '../check/check'];

const textIn = (file: string): string => new TextDecoder().decode(readFileSync(file)).replaceAll('\r\n', '\n');

/**
 * Of all that decides a run: the model's file, the engine, and what either imports or runs by a relative path.
 * Where the files lie and how their lines end make no difference. `packages` adds the manifests of the installed
 * packages that they import, and the files of the linked ones.
 */
export function contentHash(modelPath: string, { packages = false } = {}): string {
  const hash = createHash('sha256');
  const files = new Set([modelPath, ...ENTRIES.map((name) => fileURLToPath(entryFile(name)))]);
  const jiti = createJiti(modelPath);
  for (const file of files) {
    const text = textIn(file);
    hash.update(`${text.length}\n${text}`);
    for (const [, specifier] of text.matchAll(IMPORT)) {
      const isRelative = RELATIVE.test(specifier);
      if (!isRelative && (!packages || isBuiltin(specifier))) continue;
      const url = jiti.esmResolve(specifier, { try: true, parentURL: file });
      if (!url?.startsWith('file:')) continue;
      const imported = fileURLToPath(url);
      const manifest = `${INSTALLED.exec(imported)?.[0]}/package.json`;
      if (!isRelative && existsSync(manifest)) files.add(manifest);
      if (isRelative || !existsSync(manifest) || specifier.startsWith('weft-testbed/')) files.add(imported);
    }
  }
  return hash.digest('hex');
}
