import * as Automerge from '@automerge/automerge';
import type { Chunk, StorageAdapterInterface } from '@automerge/automerge-repo';

function isWhole({ data }: Chunk): boolean {
  try {
    return data !== undefined && data.length > 0 && Boolean(Automerge.load(data, { allowMissingChanges: true }));
  } catch {
    return false;
  }
}

/**
 * An adapter whose loads are safe beside compactions by other processes. It needs no lock and no other writer.
 *
 * A compaction writes a snapshot and only then deletes the chunks that it replaces. So a change moves from an
 * incremental chunk to a snapshot, or from one snapshot to another, and a loader must look in that order too.
 */
export function repaired(adapter: StorageAdapterInterface): StorageAdapterInterface {
  async function chunksOf(prefix: string[]): Promise<Chunk[]> {
    const chunks = await adapter.loadRange(prefix);
    // A chunk that has gone since the listing has a successor that the listing may lack.
    if (chunks.some(({ data }) => data === undefined)) return chunksOf(prefix);
    // One that is still being written must not count as loaded, or the next compaction would delete it.
    return chunks.filter(isWhole);
  }

  const incrementals = new Map<string, Chunk[]>();
  return {
    load: (key) => adapter.load(key),
    save: (key, data) => adapter.save(key, data),
    remove: (key) => adapter.remove(key),
    removeRange: (prefix) => adapter.removeRange(prefix),
    // The storage asks for a document's snapshots, and then for its incremental chunks.
    async loadRange([id, kind]) {
      if (kind === 'incremental') return incrementals.get(id) ?? [];
      incrementals.set(id, await chunksOf([id, 'incremental']));
      return chunksOf([id, kind]);
    },
  };
}
