import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { createJiti } from 'jiti';
import { entryFile } from '../../entry.ts';

const RELATIVE_IMPORT = /\b(?:from|import|require|new URL)\s*\(?\s*['"](\.{1,2}(?:\/[^'"\n]*)?)['"]/g;

/**
 * Of all that decides a run: the model's file, the engine, and what either imports or runs by a relative path.
 * Where the files lie and how their lines end make no difference.
 */
export function contentHash(modelPath: string): string {
  const hash = createHash('sha256');
  const files = new Set([modelPath, fileURLToPath(entryFile('distributed/task'))]);
  for (const file of files) {
    const text = new TextDecoder().decode(readFileSync(file)).replaceAll('\r\n', '\n');
    hash.update(`${text.length}\n${text}`);
    const jiti = createJiti(file);
    for (const [, specifier] of text.matchAll(RELATIVE_IMPORT)) {
      const imported = jiti.esmResolve(specifier, { try: true });
      if (imported) files.add(fileURLToPath(imported));
    }
  }
  return hash.digest('hex');
}
