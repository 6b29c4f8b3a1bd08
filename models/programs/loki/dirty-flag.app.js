import assert from 'node:assert';
import { readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import before from 'lokijs-1.5.1';
import after from 'lokijs-1.5.2';

export async function edit({ params }) {
  const Loki = params.version === '1.5.1' ? before : after;
  const db = new Loki('/notes.json');
  const notes = db.addCollection('notes');
  // What each tick of Loki's autosave does.
  const autosave = () => db.autosaveDirty() && promisify(db.saveDatabase).call(db);
  notes.insert({ text: 'first' });
  await Promise.all([autosave(), sleep(10).then(() => notes.insert({ text: 'second' }))]);
  await autosave();
}

export async function verify() {
  const { collections } = JSON.parse(await readFile('/notes.json', 'utf8'));
  assert.equal(collections[0].data.length, 2, 'the second note is never saved');
}
