import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { NodeFSStorageAdapter } from '@automerge/automerge-repo-storage-nodefs';
import fc from 'fast-check';
import { ID, load, set } from '../../../models/programs/automerge-repo/storage.ts';
import { StorageSubsystem } from '../../../node_modules/@automerge/automerge-repo/dist/storage/StorageSubsystem.js';

const CALLS = ['readdir', 'readFile', 'mkdir', 'writeFile', 'unlink'];

/** The same three on a real folder. `fc.scheduler` decides when each of the adapter's calls takes effect. */
export async function findByScheduler(seed: number): Promise<{ runs: number; steps: number }> {
  const real = { ...fs.promises };
  let steps = 0;
  const loads = fc.asyncProperty(fc.scheduler(), async (scheduler) => {
    const folder = fs.mkdtempSync(join(tmpdir(), 'weft-bench-'));
    const open = () => new StorageSubsystem(new NodeFSStorageAdapter(folder));
    const write = async (id: string) => {
      const storage = open();
      const doc = await load(storage);
      if (doc) await storage.saveDoc(ID, set(doc, id));
    };
    await open().saveDoc(ID, set(null, 'seed'));
    for (const name of CALLS) {
      fs.promises[name] = (...values) => scheduler.schedule(Promise.resolve()).then(() => fs[`${name}Sync`](...values));
    }
    try {
      const [doc] = await scheduler.waitFor(Promise.all([load(open()), write('writer'), write('other')]));
      steps = scheduler.report().length;
      return doc !== null;
    } finally {
      Object.assign(fs.promises, real);
      fs.rmSync(folder, { recursive: true });
    }
  });
  const { failed, numRuns } = await fc.check(loads, { seed, numRuns: 100_000, endOnFailure: true });
  if (!failed) throw new Error('fc.scheduler did not find the race.');
  return { runs: numRuns, steps };
}
