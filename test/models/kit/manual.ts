import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createJiti } from 'jiti';
import * as kit from '../../../models/kit/index.ts';
import * as marks from '../../../models/marks/index.ts';
import * as weft from '../../../sim/api.ts';

const virtualModules = { 'weft-testbed': weft, 'weft-testbed/kit': kit, 'weft-testbed/marks': marks };

/** The code blocks of a page of the manual, by the comment on their first line. */
export function blocksOf(page) {
  const text = readFileSync(new URL(`../../../${page}`, import.meta.url), 'utf8');
  return Object.fromEntries(
    [...text.matchAll(/```ts\n\/\/ (.*)\n([\s\S]*?)```/g)].map(([, name, code]) => [name, code]),
  );
}

export async function modelFrom(files, entry) {
  const folder = mkdtempSync(join(tmpdir(), 'weft-manual-'));
  try {
    for (const [name, code] of Object.entries(files)) writeFileSync(join(folder, name), code);
    return await createJiti(import.meta.url, { virtualModules }).import(join(folder, entry), { default: true });
  } finally {
    rmSync(folder, { recursive: true });
  }
}
