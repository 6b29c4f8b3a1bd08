import type * as Automerge from '@automerge/automerge';
import { type Adapter, EXPAND, marksIn } from './adapter.ts';

type Root = { text?: string };

/** Automerge returns a new value from each change, so the adapter keeps the latest in a box. */
interface Box {
  latest: Automerge.Doc<Root>;
  /** What storage would hold: the last save, and each change since. */
  storedBytes: number;
}

const TEXT = ['text'];

export function automergeAdapter(automerge: typeof Automerge): Adapter<Box> {
  /** Runs `change`, and returns the changes that the document gained. */
  function advance(box: Box, change: (document: Automerge.Doc<Root>) => Automerge.Doc<Root>): Uint8Array {
    const heads = automerge.getHeads(box.latest);
    box.latest = change(box.latest);
    const gained = automerge.saveSince(box.latest, heads);
    box.storedBytes += gained.length;
    return gained;
  }

  return {
    create: ({ peer }) => ({ latest: automerge.init({ actor: peer.toString(16).padStart(4, '0') }), storedBytes: 0 }),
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
    compact({ latest }) {
      const saved = automerge.save(latest);
      return { latest: automerge.load(saved, { actor: automerge.getActorId(latest) }), storedBytes: saved.length };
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
