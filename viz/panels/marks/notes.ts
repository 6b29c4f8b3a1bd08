import { anchorsOf, type Document, liveRecordsOf, ROOT, recordsOf } from '../../../models/marks/document/document.ts';
import type { Folded } from '../../../models/marks/document/fold.ts';
import { charText } from '../../../models/marks/document/wording.ts';
import { editsOf } from '../../../models/marks/protocol/durable.ts';
import type { AppliedCut } from '../../../models/marks/replica/steps.ts';
import { listed, plural } from '../common/words.ts';
import { type End, type MarkPair, markName } from './spans.ts';

/** A sentence under the figure, with its first words in bold. */
export interface Note {
  readonly lead: string;
  readonly text: string;
}

const nameOf = (twin: Document, id: number): string => (id === ROOT ? 'the start' : `“${charText(twin, id)}”`);

export function cutNote({ compaction, certificate }: AppliedCut, twin: Document): Note {
  const { droppedRecords, droppedPairs, document, frozen } = compaction;
  const names = (ids: readonly number[]): string => listed(ids.map((id) => nameOf(twin, id)));
  const [marked, declared] = [document.marks, editsOf(certificate.declared)].map(
    (edits) => new Set(edits.flatMap(anchorsOf)),
  );
  const kept = (reason: string, test: (id: number) => boolean): string | false =>
    document.deleted.some(test) && `kept ${names(document.deleted.filter(test))} ${reason}`;
  const deeds = [
    droppedPairs.length > 0 && `dropped ${plural(droppedPairs.length, 'pair')} of a mark and its removal`,
    droppedRecords.length > 0 && `dropped ${names(droppedRecords)}`,
    kept('for a mark', (id) => marked.has(id)),
    kept('for a late edit', (id) => !marked.has(id) && declared.has(id)),
    kept('for nothing', (id) => !marked.has(id) && !declared.has(id)),
    frozen.length > 0 && `froze the numbers after ${names(frozen)} for a late insert`,
  ].filter((deed) => deed !== false);
  return { lead: 'This cut', text: `${deeds.join('; ') || 'had no record to drop'}.` };
}

/** Why the characters themselves are not the twin's. */
export function textNotes({ document, unapplied }: Folded, twin: Document): Note[] {
  const name = (id: number): string => nameOf(twin, id);
  const [homeless] = unapplied;
  if (homeless) {
    return [
      { lead: `${name(homeless.id)} has no place:`, text: `it follows ${name(homeless.after)}, which has no record.` },
    ];
  }
  const dead = new Set(twin.deleted);
  const revived = liveRecordsOf(document).find(({ id }) => dead.has(id));
  if (revived)
    return [{ lead: `${name(revived.id)} is deleted in the twin,`, text: 'but nothing here remembers that.' }];
  const own = recordsOf(document);
  const deltas = new Map(own.map(({ id, delta }) => [id, delta]));
  const right = recordsOf(twin).filter(({ id }) => deltas.has(id));
  const place = right.findIndex(({ id }, index) => id !== own[index].id);
  if (place < 0) return [];
  const [early, passed] = [own[place], right[place]];
  const order = `${name(early.id)} (+${early.delta}) comes before ${name(passed.id)} (+${deltas.get(passed.id)}).`;
  return [
    { lead: 'Since the cut,', text: order },
    { lead: 'In the twin,', text: `${name(passed.id)} (+${passed.delta}) comes first.` },
  ];
}

/** What became of an end that is not simply where its author put it. */
function storyOf({ edge, anchor, movedFrom, home, hasRecord, grownTo }: End, twin: Document): string[] {
  const name = (id: number): string => nameOf(twin, id);
  const way = anchor.side === 'before' ? 'right' : 'left';
  const story: string[] = [];
  if (movedFrom !== undefined) {
    const place = anchor.id === ROOT ? `off the ${way} of the text` : `to ${name(anchor.id)}`;
    story.push(`a cut moved its ${edge} from ${name(movedFrom)} ${place}, for good`);
  } else if (!hasRecord) {
    story.push(`the record of ${name(anchor.id)} was dropped, so its ${edge} has no place`);
  }
  if (home !== undefined) {
    const place = home === ROOT ? 'and finds nothing' : `to ${name(home)}`;
    story.push(`${name(anchor.id)} is deleted, so its ${edge} slides ${way} ${place}`);
  }
  if (grownTo !== undefined) story.push(`its end grows over ${name(grownTo)}, which is newer than the mark`);
  return story;
}

export function markNotes({ mark, own, twin }: MarkPair, document: Document): Note[] {
  const name = markName(mark);
  const [here, there] = [own, twin].map((extent) => extent?.ends.flatMap((end) => storyOf(end, document)) ?? []);
  const note = (lead: string, story: readonly string[]): Note[] =>
    story.length > 0 ? [{ lead, text: `${story.join('; ')}.` }] : [];
  // Where the two stories part, what they share is left out.
  const [onlyHere, onlyThere] = [here.filter((it) => !there.includes(it)), there.filter((it) => !here.includes(it))];
  if (!own) {
    if (mark.action === 'remove') return [];
    return [...note(`For ${name} here,`, ['a cut dropped it']), ...note('In the twin,', there)];
  }
  if (onlyHere.length === 0) return note(`For ${name},`, here);
  return [...note(`For ${name} here,`, onlyHere), ...note('In the twin,', onlyThere)];
}
