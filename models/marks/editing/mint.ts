import type { Edit, Side } from '../document/document.ts';
import { typingAnchor } from '../document/peritext.ts';
import type { Subject } from '../protocol/context.ts';
import { current } from '../protocol/durable.ts';
import { freshGlyph, namesIn } from './names.ts';

/** `at` sets the op's Lamport time, later than the clock's next tick would be. */
type Timed = { at?: number };

export type InsertData = Timed & { after: string; char?: string };
export type DeleteData = Timed & { target: string };
export type MarkData = Timed & { markType: string; start: string; startSide: Side; end: string; endSide: Side };

/** `undo` is an `unmark` that mirrors an existing add. As a kind of its own, random runs take it often. */
export type EditEvent =
  | ({ type: 'insert' } & InsertData)
  | ({ type: 'delete' } & DeleteData)
  | ({ type: 'mark' } & MarkData)
  | ({ type: 'unmark' } & MarkData)
  | ({ type: 'undo' } & MarkData);

export function mint({ settings, durable }: Subject, event: EditEvent, time: number): Edit {
  const id = time * settings.replicas + settings.slot;
  const { document } = current(durable);
  // The replica's choices have vouched for the names.
  const idOf = namesIn(document).idOf as (name: string) => number;
  if (event.type === 'delete') return { op: 'delete', target: idOf(event.target) };
  if (event.type === 'insert') {
    const char = event.char ?? freshGlyph(settings, durable.vector[settings.slot]);
    const cursor = idOf(event.after);
    const after = settings.spans === 'peritext' ? typingAnchor(document, cursor, settings.tombstones) : cursor;
    return { op: 'insert', id, after, char };
  }
  return {
    op: 'mark',
    id,
    type: event.markType,
    action: event.type === 'mark' ? 'add' : 'remove',
    start: { id: idOf(event.start), side: event.startSide },
    end: { id: idOf(event.end), side: event.endSide },
  };
}
