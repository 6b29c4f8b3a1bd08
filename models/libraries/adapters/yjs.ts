import type * as Yjs from 'yjs';
import { type Adapter, marksIn } from './adapter.ts';

type Delta = { insert: string; attributes?: Record<string, unknown> }[];

const IMPORTED = 'imported';

export function yjsAdapter(Y: typeof Yjs): Adapter<Yjs.Doc> {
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
    compact(document) {
      const reloaded = create({ peer: 0, compacts: true });
      Y.applyUpdate(reloaded, Y.encodeStateAsUpdate(document));
      // Only now: Yjs picks a random id when it imports changes made under its own.
      reloaded.clientID = document.clientID;
      return reloaded;
    },
    read: (document) =>
      (document.getText('text').toDelta() as Delta).map(({ insert, attributes }) => ({
        text: insert,
        marks: marksIn(attributes),
      })),
    size: (document) => Y.encodeStateAsUpdate(document).length,
    free: (document) => document.destroy(),
  };
}
