import { readdirSync, readFileSync, statSync } from 'node:fs';
import { extname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onFile, writeText } from '../files.ts';
import type { Host } from './host.ts';

const HERE = fileURLToPath(import.meta.url);
/** The checkout when Weft runs from source, and `dist` once built. */
const ROOT = resolve(HERE, '../../../..');
const SOURCES = ['viz', 'sim', 'models', 'scenarios'];
const HOST_ELEMENT = /(?<=<script id="host" type="application\/json">)[^<]*/;

function lastChange(folder: string): number {
  const inside = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  const changedAt = (name: string): number => statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return Math.max(...['', ...inside].map(changedAt));
}

/** From source there is no prebuilt page, so one is built, and kept until a source changes. */
async function builtFromSource(): Promise<string> {
  const kept = join(ROOT, 'node_modules/.cache/weft/viewer.html');
  const builtAt = statSync(kept, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (SOURCES.every((folder) => lastChange(join(ROOT, folder)) < builtAt)) return kept;
  // biome-ignore lint/correctness/noUndeclaredDependencies: only a checkout runs this, and it has vite.
  const { build } = await import('vite');
  const built = await build({ root: join(ROOT, 'viz'), logLevel: 'error', build: { write: false } });
  const files = [built].flat().flatMap((result) => ('output' in result ? result.output : []));
  for (const file of files) {
    if (file.type === 'asset' && file.fileName === 'index.html') writeText(kept, String(file.source));
  }
  return kept;
}

/** The whole viewer as one HTML file: page, worker, built-in models and gallery. */
export async function viewerPage(): Promise<string> {
  const file = extname(HERE) === '.ts' ? await builtFromSource() : join(ROOT, 'viewer/index.html');
  return onFile(file, 'read', () => readFileSync(file, 'utf8'));
}

export function withHost(page: string, host: Host): string {
  // With no "<" in it, nothing can end the element early.
  return page.replace(HOST_ELEMENT, () => JSON.stringify(host).replaceAll('<', '\\u003c'));
}
