// What the programs in this folder share: automerge-repo's storage on either adapter, and a way to edit.
import * as Automerge from '@automerge/automerge';
import type { StorageAdapterInterface } from '@automerge/automerge-repo';
import { NodeFSStorageAdapter } from '@automerge/automerge-repo-storage-nodefs';
import type { ProcessArgument, Store } from 'weft-testbed/programs';
// The package exports this class only as a type. A Repo makes one and calls it just as these programs do.
import { StorageSubsystem } from '../../../node_modules/@automerge/automerge-repo/dist/storage/StorageSubsystem.js';
import { repaired } from './repaired.ts';

export type Doc = Automerge.Doc<Record<string, unknown>>;

function storeAdapter(store: Store): StorageAdapterInterface {
  const loadRange = async (prefix: string[]) =>
    (await store.range(`${prefix.join('/')}/`)).map(([key, data]) => ({ key: key.split('/'), data }));
  return {
    loadRange,
    load: (key) => store.get(key.join('/')),
    save: (key, data) => store.put(key.join('/'), data),
    remove: (key) => store.delete(key.join('/')),
    removeRange: async (prefix) =>
      store.batch((await loadRange(prefix)).map(({ key }) => ({ type: 'delete', key: key.join('/') }))),
  };
}

export function open({ params, store }: ProcessArgument): StorageSubsystem {
  const adapter = params.adapter === 'store' ? storeAdapter(store) : new NodeFSStorageAdapter('/d');
  return new StorageSubsystem(params.loader === 'repaired' ? repaired(adapter) : adapter);
}

export const ID = 'doc1' as Parameters<StorageSubsystem['loadDoc']>[0];

export const load = (storage: StorageSubsystem): Promise<Doc | null> => storage.loadDoc(ID);

export function set(doc: Doc | null, field: string, value: unknown = true): Doc {
  return Automerge.change(doc ?? Automerge.init(), (draft) => {
    draft[field] = value;
  });
}
