import type * as Loro from 'loro-crdt';
import { type Adapter, type DataEdit, EXPAND, marksIn, requireApi } from './adapter.ts';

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

const METHODS =
  'setPeerId setRecordTimestamp configTextStyle oplogVersion export import vvToFrontiers opCount getByPath';

export function loroAdapter(loro: typeof Loro): Adapter<Loro.LoroDoc> {
  const methods = METHODS.split(' ').map((name) => `LoroDoc.prototype.${name}`);
  requireApi('loro-crdt', loro, [
    'LoroDoc',
    'LoroMap',
    'LoroList',
    'VersionVector',
    'decodeImportBlobMeta',
    ...methods,
  ]);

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

  function exporting(document: Loro.LoroDoc, change: () => void): Uint8Array {
    return borrow(document.oplogVersion(), (from) => {
      change();
      document.commit();
      return document.export({ mode: 'update', from });
    });
  }

  function changeData(target: Loro.LoroMap | Loro.LoroList, edit: DataEdit): void {
    const [map, list] = [target as Loro.LoroMap, target as Loro.LoroList];
    const child = (value: unknown) => (Array.isArray(value) ? new loro.LoroList() : new loro.LoroMap());
    if (edit.kind === 'unset') map.delete(edit.key);
    else if (edit.kind === 'remove') list.delete(edit.index, 1);
    else if (edit.kind === 'set' && typeof edit.value === 'number') map.set(edit.key, edit.value);
    else if (edit.kind === 'set') map.setContainer(edit.key, child(edit.value)).free();
    else if (typeof edit.value === 'number') list.insert(edit.index, edit.value);
    else list.insertContainer(edit.index, child(edit.value)).free();
  }

  return {
    create: ({ peer }) => open(peer),
    edit: (document, edit) =>
      exporting(document, () =>
        borrow(document.getText('text'), (text) => {
          if (edit.kind === 'insert') text.insert(edit.at, edit.text);
          else if (edit.kind === 'delete') text.delete(edit.from, edit.to - edit.from);
          else if (edit.kind === 'mark') text.mark({ start: edit.from, end: edit.to }, edit.mark, true);
          else text.unmark({ start: edit.from, end: edit.to }, edit.mark);
        }),
      ),
    editData: (document, edit) =>
      exporting(document, () => {
        const target =
          edit.path.length > 0 ? document.getByPath(['data', ...edit.path].join('/')) : document.getMap('data');
        borrow(target as Loro.LoroMap, (container) => changeData(container, edit));
      }),
    readData: (document) => borrow(document.getMap('data'), (root) => root.toJSON()),
    save: (document) => document.export({ mode: 'snapshot' }),
    load(saved, { peer }) {
      const document = open(peer);
      document.import(saved);
      return document;
    },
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
