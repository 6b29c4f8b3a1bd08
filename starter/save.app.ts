// Ordinary Node code: it imports nothing of Weft. Put your own save routine in place of this one.
import assert from 'node:assert';
import { open, readFile, rename, writeFile } from 'node:fs/promises';

const FILE = '/notes.json';

/** Writes a new file and renames it over the old one, so that a reader sees one or the other. */
async function save(notes: string[]): Promise<void> {
  const file = await open(`${FILE}.tmp`, 'w');
  await file.writeFile(JSON.stringify(notes));
  // The planted bug: the rename can reach the disk before these bytes do. To mend it, add `await file.sync();` here.
  await file.close();
  await rename(`${FILE}.tmp`, FILE);
}

export async function seed(): Promise<void> {
  await writeFile(FILE, '["old"]');
}

export async function write(): Promise<void> {
  await save(['old', 'new']);
}

export async function read(): Promise<void> {
  const text = await readFile(FILE, 'utf8');
  assert(text === '["old"]' || text === '["old","new"]', `the notes are damaged: "${text}"`);
}
