import { mintedIn } from '../../../models/kit/model/steps.ts';
import { dotName } from '../../../models/kit/protocol/vector.ts';
import { isInsert, ROOT } from '../../../models/marks/document/document.ts';
import { current, editsOf } from '../../../models/marks/protocol/durable.ts';
import type { Marks } from '../../../models/marks/replica/datatype.ts';
import { arrivalIn } from '../../../models/marks/replica/steps.ts';
import type { Frame, Trace } from '../../../sim/viewer.ts';
import { windowAround } from '../common/lists.ts';
import { contextAt, cutsOf } from './cuts.ts';
import { cutNote, markNotes, type Note, textNotes } from './notes.ts';
import { type Slot, slotsOf } from './records.ts';
import { anchoredAlike, coversAlike, type Extent, type MarkPair, markName, pairMarks } from './spans.ts';

export interface SpanRow {
  readonly key: string;
  readonly name: string;
  readonly id: number;
  readonly removes: boolean;
  readonly ofTwin: boolean;
  /** It covers other characters here than in the twin. */
  readonly differs: boolean;
  /** Absent if a cut has dropped the mark. */
  readonly extent?: Extent;
}

/** One replica's records and marks. */
export interface Figure {
  readonly replica: string;
  readonly slots: readonly Slot[];
  readonly hiddenBefore: number;
  readonly hiddenAfter: number;
  /** By id, the column of each character that the figure names. It may lie outside the slots. */
  readonly columns: Readonly<Record<number, number>>;
  /** The character to keep in sight. */
  readonly focus?: number;
  readonly rows: readonly SpanRow[];
  readonly hiddenMarks: number;
  readonly notes: readonly Note[];
}

const MAX_SLOTS = 40;
const MAX_MARKS = 4;

function rowsOf(pair: MarkPair): SpanRow[] {
  const { mark, own, twin } = pair;
  const differs = !!own && !coversAlike(pair);
  const shared = { name: markName(mark), id: mark.id, removes: mark.action === 'remove', differs };
  const ownRow = { ...shared, key: `${mark.id}`, ofTwin: false, extent: own };
  const alike = anchoredAlike(pair) && !differs;
  return alike || !twin ? [ownRow] : [ownRow, { ...shared, key: `${mark.id} twin`, ofTwin: true, extent: twin }];
}

/** The character that the step put in or took out, or at which its mark starts. */
function touched({ record, actors }: Frame, replica: string): number | undefined {
  const edit =
    record && actors.includes(replica) ? (arrivalIn(record)?.op ?? mintedIn<Marks>(record))?.edit : undefined;
  if (edit?.op === 'mark') return edit.start.id;
  return edit?.op === 'insert' ? edit.id : edit?.target;
}

export function figureOf(trace: Trace, frame: number, replica: string, wrongChar: number | undefined): Figure {
  const context = contextAt(trace, frame, replica);
  const { twin, awaited } = context.ghost;
  const cut = cutsOf(trace)[frame].get(replica);
  const late = editsOf(cut?.certificate.declared.filter((op) => awaited.includes(dotName(op))) ?? []);
  const slots = slotsOf(context, late.filter(isInsert), cut?.compaction.frozen ?? []);

  const focus = wrongChar ?? touched(trace.frames[frame], replica);
  const places = new Map(slots.map(({ id }, column) => [id, column]));
  const [from, to] = windowAround(places.get(focus ?? ROOT) ?? 0, MAX_SLOTS, slots.length);
  const shown = slots.slice(from, to);

  const pairs = pairMarks(current(context.durable).document, twin);
  // A dropped mark is of no interest until the read is wrong.
  const urgency = (pair: MarkPair): number => {
    if (pair.own) return coversAlike(pair) ? 0 : 2;
    return wrongChar === undefined ? -1 : 1;
  };
  const chosen = pairs.sort((a, b) => urgency(b) - urgency(a) || b.mark.id - a.mark.id).slice(0, MAX_MARKS);
  const rows = chosen.toSorted((a, b) => a.mark.id - b.mark.id).flatMap(rowsOf);
  const named = [
    ...shown.flatMap(({ id, link }) => [id, link?.parent]),
    ...rows.flatMap(({ extent }) => [
      ...(extent?.covers ?? []),
      ...(extent?.ends.flatMap(({ anchor, home, movedFrom }) => [anchor.id, home, movedFrom]) ?? []),
    ]),
  ].filter((id) => id !== undefined);

  const stories = [textNotes(current(context.durable), twin), ...chosen.map((pair) => markNotes(pair, twin))];

  return {
    replica,
    slots: shown,
    hiddenBefore: from,
    hiddenAfter: slots.length - to,
    columns: Object.fromEntries(named.map((id) => [id, (places.get(id) ?? -1) - from])),
    focus,
    rows,
    hiddenMarks: pairs.length - chosen.length,
    notes: [
      ...(cut?.frame === frame ? [cutNote(cut, twin)] : []),
      ...(stories.find((notes) => notes.length > 0) ?? []),
    ],
  };
}
