import assert from 'node:assert';
import * as Automerge from '@automerge/automerge';
import { NodeFSStorageAdapter } from '@automerge/automerge-repo-storage-nodefs';
import type { ProcessArgument } from 'weft-testbed/programs';
import { ID, load, open } from './storage.ts';

export { seed, write } from './load-race.app.ts';

export async function verify(argument: ProcessArgument): Promise<void> {
  if (argument.params.claim === 'document-loads')
    return assert((await load(open(argument)))?.seed, 'the document is lost');
  for (const { data } of await new NodeFSStorageAdapter('/d').loadRange([ID])) {
    assert.doesNotThrow(() => Automerge.load(data as Uint8Array), 'a chunk is torn');
  }
}
