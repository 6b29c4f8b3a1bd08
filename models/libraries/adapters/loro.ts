import type * as Loro from 'loro-crdt';
import { type Adapter, EXPAND, marksIn } from './adapter.ts';

/** Calls `use` on a handle into WebAssembly memory, then frees it. */
function borrow<THandle extends { free(): void }, TResult>(
  handle: THandle,
  use: (handle: THandle) => TResult,
): TResult {
  try {
    return use(handle);
  } finally {
    handle.free();
  }
}

export function loroAdapter(loro: typeof Loro): Adapter<Loro.LoroDoc> {
  function open(peer: number | Loro.PeerID): Loro.LoroDoc {
    const document = new loro.LoroDoc();
    document.setPeerId(peer);
    document.setRecordTimestamp(false);
    document.configTextStyle({ bold: { expand: EXPAND.bold }, link: { expand: EXPAND.link } });
    return document;
  }

  function versionAfter(updates: readonly Uint8Array[]): Loro.VersionVector {
    const ends = new Map<Loro.PeerID, number>();
    for (const update of updates) {
      const { partialStartVersionVector, partialEndVersionVector } = loro.decodeImportBlobMeta(update, false);
      partialStartVersionVector.free();
      for (const [peer, end] of borrow(partialEndVersionVector, (version) => version.toJSON())) {
        ends.set(peer, Math.max(end, ends.get(peer) ?? 0));
      }
    }
    return new loro.VersionVector(ends);
  }

  return {
    create: ({ peer }) => open(peer),
    edit: (document, edit) =>
      borrow(document.oplogVersion(), (from) => {
        borrow(document.getText('text'), (text) => {
          if (edit.kind === 'insert') text.insert(edit.at, edit.text);
          else if (edit.kind === 'delete') text.delete(edit.from, edit.to - edit.from);
          else if (edit.kind === 'mark') text.mark({ start: edit.from, end: edit.to }, edit.mark, true);
          else text.unmark({ start: edit.from, end: edit.to }, edit.mark);
        });
        document.commit();
        return document.export({ mode: 'update', from });
      }),
    receive: (document, update) => void document.import(update),
    compact(document, settled) {
      const frontiers = borrow(versionAfter(settled), (version) => document.vvToFrontiers(version));
      const shallow = open(document.peerIdStr);
      shallow.import(document.export({ mode: 'shallow-snapshot', frontiers }));
      return shallow;
    },
    read: (document) =>
      borrow(document.getText('text'), (text) => text.toDelta()).map(({ insert = '', attributes }) => ({
        text: insert,
        marks: marksIn(attributes),
      })),
    // In operations: a shallow snapshot of a few characters takes more bytes than their whole history.
    size: (document) => document.opCount(),
    free: (document) => document.free(),
  };
}
