import type * as Yjs from 'yjs';
import { type Adapter, type Data, marksIn, requireApi } from './adapter.ts';

type Delta = { insert: string; attributes?: Record<string, unknown> }[];

const IMPORTED = 'imported';

export function yjsAdapter(Y: typeof Yjs): Adapter<Yjs.Doc> {
  requireApi('yjs', Y, ['Doc', 'Map', 'Array', 'applyUpdate', 'mergeUpdates', 'encodeStateAsUpdate']);

  function create({ peer, compacts }: { peer: number; compacts: boolean }): Yjs.Doc {
    const document = new Y.Doc({ gc: compacts, guid: 'document' });
    document.clientID = peer;
    // An import treats the text as rich text only if its type is known by then.
    document.getText('text');
    return document;
  }

  /** What a provider would broadcast: every update but the one being imported. */
  function updatesDuring(document: Yjs.Doc, change: () => void): Uint8Array[] {
    const updates: Uint8Array[] = [];
    const collect = (update: Uint8Array, origin: unknown): void => {
      if (origin !== IMPORTED) updates.push(update);
    };
    document.on('update', collect);
    change();
    document.off('update', collect);
    return updates;
  }

  function load(saved: Uint8Array, { peer, compacts }: { peer: number; compacts: boolean }): Yjs.Doc {
    const document = create({ peer: 0, compacts });
    Y.applyUpdate(document, saved);
    // Only now: Yjs picks a random id when it imports changes made under its own.
    document.clientID = peer;
    return document;
  }

  const shared = (value: Data): unknown =>
    typeof value === 'number' ? value : Array.isArray(value) ? new Y.Array() : new Y.Map();

  return {
    create,
    edit(document, edit) {
      const text = document.getText('text');
      const updates = updatesDuring(document, () => {
        if (edit.kind === 'insert') text.insert(edit.at, edit.text);
        else if (edit.kind === 'delete') text.delete(edit.from, edit.to - edit.from);
        else text.format(edit.from, edit.to - edit.from, { [edit.mark]: edit.kind === 'mark' ? true : null });
      });
      return Y.mergeUpdates(updates);
    },
    receive(document, update) {
      // After an import Yjs deletes formatting that has become redundant, and peers must hear of that.
      const cleanups = updatesDuring(document, () => Y.applyUpdate(document, update, IMPORTED));
      return cleanups.length > 0 ? Y.mergeUpdates(cleanups) : undefined;
    },
    // Yjs collects as it goes and needs no cut. Reloading adds what a persistence layer does to its log.
    compact: (document) => load(Y.encodeStateAsUpdate(document), { peer: document.clientID, compacts: true }),
    save: (document) => Y.encodeStateAsUpdate(document),
    load,
    editData(document, edit) {
      const target = edit.path.reduce<unknown>(
        (owner, key) => (owner as { get(key: unknown): unknown }).get(key),
        document.getMap('data'),
      );
      const [map, list] = [target as Yjs.Map<unknown>, target as Yjs.Array<unknown>];
      const updates = updatesDuring(document, () => {
        if (edit.kind === 'set') map.set(edit.key, shared(edit.value));
        else if (edit.kind === 'unset') map.delete(edit.key);
        else if (edit.kind === 'add') list.insert(edit.index, [shared(edit.value)]);
        else list.delete(edit.index);
      });
      return Y.mergeUpdates(updates);
    },
    readData: (document) => document.getMap('data').toJSON(),
    read: (document) =>
      (document.getText('text').toDelta() as Delta).map(({ insert, attributes }) => ({
        text: insert,
        marks: marksIn(attributes),
      })),
    size: (document) => Y.encodeStateAsUpdate(document).length,
    free: (document) => document.destroy(),
  };
}
