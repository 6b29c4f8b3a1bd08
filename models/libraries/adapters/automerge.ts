import type * as Automerge from '@automerge/automerge';
import { type Adapter, type Data, EXPAND, marksIn, requireApi } from './adapter.ts';

/** The root is also the root map: a map made by each replica would hide the others'. */
type Root = { text?: string };

/** Automerge returns a new value from each change, so the adapter keeps the latest in a box. */
interface Box {
  latest: Automerge.Doc<Root>;
  /** What storage would hold: the last save, and each change since. */
  storedBytes: number;
}

const TEXT = ['text'];

const API = 'init change splice mark unmark spans getHeads getActorId save saveSince load loadIncremental toJS free';

const actorOf = (peer: number): string => peer.toString(16).padStart(4, '0');

export function automergeAdapter(automerge: typeof Automerge): Adapter<Box> {
  requireApi('@automerge/automerge', automerge, API.split(' '));
  const load = (saved: Uint8Array, actor: string): Box => ({
    latest: automerge.load(saved, { actor }),
    storedBytes: saved.length,
  });

  /** Runs `change`, and returns the changes that the document gained. */
  function advance(box: Box, change: (document: Automerge.Doc<Root>) => Automerge.Doc<Root>): Uint8Array {
    const heads = automerge.getHeads(box.latest);
    box.latest = change(box.latest);
    const gained = automerge.saveSince(box.latest, heads);
    box.storedBytes += gained.length;
    return gained;
  }

  return {
    create: ({ peer }) => ({ latest: automerge.init({ actor: actorOf(peer) }), storedBytes: 0 }),
    edit: (box, edit) =>
      advance(box, (document) =>
        automerge.change(document, { time: 0 }, (root) => {
          // Only the first edit of all finds no text: every replica starts from its update.
          root.text ??= '';
          if (edit.kind === 'insert') return automerge.splice(root, TEXT, edit.at, 0, edit.text);
          if (edit.kind === 'delete') return automerge.splice(root, TEXT, edit.from, edit.to - edit.from);
          const range = { start: edit.from, end: edit.to, expand: EXPAND[edit.mark] };
          if (edit.kind === 'mark') automerge.mark(root, TEXT, range, edit.mark, true);
          else automerge.unmark(root, TEXT, range, edit.mark);
        }),
      ),
    receive: (box, update) => void advance(box, (document) => automerge.loadIncremental(document, update)),
    // Saving keeps every operation and only encodes them more tightly, so it needs no cut.
    compact: ({ latest }) => load(automerge.save(latest), automerge.getActorId(latest)),
    save: ({ latest }) => automerge.save(latest),
    load: (saved, { peer }) => load(saved, actorOf(peer)),
    editData: (box, edit) =>
      advance(box, (document) =>
        automerge.change(document, { time: 0 }, (root) => {
          const target = edit.path.reduce<unknown>((owner, key) => Object(owner)[key], root) as Data[] &
            Record<string, Data>;
          if (edit.kind === 'set') target[edit.key] = edit.value;
          else if (edit.kind === 'unset') delete target[edit.key];
          else if (edit.kind === 'add') target.splice(edit.index, 0, edit.value);
          else target.splice(edit.index, 1);
        }),
      ),
    readData({ latest }) {
      const { text: _text, ...data } = automerge.toJS(latest);
      return data;
    },
    read: ({ latest }) =>
      latest.text === undefined
        ? []
        : automerge
            .spans(latest, TEXT)
            .flatMap((span) => (span.type === 'text' ? [{ text: span.value, marks: marksIn(span.marks) }] : [])),
    size: ({ storedBytes }) => storedBytes,
    free: ({ latest }) => automerge.free(latest),
  };
}
