import assert from 'node:assert';
import { IndexeddbPersistence } from 'y-indexeddb';
import * as Y from 'yjs';

async function open() {
  const doc = new Y.Doc();
  await new IndexeddbPersistence('notes', doc).whenSynced;
  return doc.getMap();
}

/** It returns once the edit shows. The package has no way to wait until it is stored. */
export async function edit({ id }) {
  (await open()).set(id, true);
}

export async function verify({ results }) {
  const stored = await open();
  for (const [id, { status }] of Object.entries(results))
    assert(status !== 'returned' || stored.has(id), `the edit that ${id} showed is gone`);
}
