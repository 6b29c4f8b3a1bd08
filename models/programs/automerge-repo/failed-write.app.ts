import assert from 'node:assert';
import type { ProcessArgument, VerifyArgument } from 'weft-testbed/programs';
import { ID, load, open, set } from './storage.ts';

export { seed } from './load-race.app.ts';

/** A document as small as this is compacted on every save. */
export async function saveTwice(argument: ProcessArgument): Promise<boolean> {
  const storage = open(argument);
  const doc = set(await load(storage).catch(() => null), 'first');
  await storage.saveDoc(ID, doc).catch(() => {});
  return storage.saveDoc(ID, set(doc, 'second')).then(
    () => true,
    () => false,
  );
}

export async function verify({ results, store }: VerifyArgument): Promise<void> {
  const incrementals = await store.range(`${ID}/incremental/`);
  assert(!results.writer.value || incrementals.length === 0, 'a save that went well did not compact');
}
