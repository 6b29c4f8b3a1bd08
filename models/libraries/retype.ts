import { encode } from '../kit/objects/codec.ts';
import type { Copy, Documents } from '../kit/objects/documents.ts';
import type { Edit, MarkType } from './adapters/adapter.ts';
import { readOf, textOf } from './reads.ts';

/** Above the peer id of every replica that has not rejoined. */
const FRESH_PEERS = 16;

/** A flawed compaction. It types the text into a new document, which shares no history with its peers. */
export function retype(documents: Documents, copy: Copy): Copy {
  const { text } = readOf(copy);
  const marks = text.flatMap((span, index) => {
    const from = textOf(text.slice(0, index)).length;
    return span.marks.map(
      (mark): Edit => ({ kind: 'mark', from, to: from + span.text.length, mark: mark as MarkType }),
    );
  });
  const edits: Edit[] = [{ kind: 'insert', at: 0, text: textOf(text) }, ...marks];
  return edits.reduce(
    (last, edit) => documents.apply(last, ['edit', encode(edit, 'An edit')]).copy,
    documents.open({ peer: copy.peer + FRESH_PEERS, compacts: true, params: copy.params }),
  );
}
