import { max, mean, sum } from 'd3';
import { z } from 'zod';
import { compact } from '../../models/marks/compaction/compact.ts';
import { type CompactionRules, compactionRules } from '../../models/marks/compaction/rules.ts';
import { type Document, type Edit, EMPTY, liveRecordsOf } from '../../models/marks/document/document.ts';
import { fold } from '../../models/marks/document/fold.ts';
import { read, sameRead } from '../../models/marks/document/read.ts';
import { WeftError } from '../../sim/model/errors.ts';
import { Author } from './author.ts';
import type { EditingTrace } from './trace.ts';

const OPTIONS = z.strictObject({
  cuts: z.int().min(1).max(1000).default(10),
  density: z.number().min(0).max(1000).default(10),
  placement: z.enum(['anywhere', 'cursor']).default('anywhere'),
  seed: z.int().min(1).default(1),
});

export interface Shape {
  levels: number;
  /** The length of the longest coordinate. */
  depth: number;
  meanDepth: number;
}

/** The state just after a cut. */
export interface Cut {
  patches: number;
  marks: number;
  live: number;
  /** Every character deleted so far. */
  deleted: number;
  /** Dead records that this cut dropped, and those that it kept. */
  dropped: number;
  retained: number;
  subject: Shape;
  twin: Shape;
}

function shapeOf({ levels }: Document): Shape {
  const depths = levels.map(({ depth }) => depth + 1);
  return { levels: levels.length, depth: max(depths) ?? 0, meanDepth: mean(depths) ?? 0 };
}

/**
 * Replays a trace into a document that is compacted at evenly spaced cuts, and into a twin that never is.
 * Throws if their reads differ at a cut, or if the last text is not the trace's.
 */
export function replayTrace(
  trace: EditingTrace,
  options: z.input<typeof OPTIONS> = {},
  rules: CompactionRules = compactionRules(),
): Cut[] {
  const { data, error } = OPTIONS.safeParse(options);
  if (error) throw new WeftError(z.prettifyError(error));
  const author = new Author(trace, data);
  const cuts: Cut[] = [];
  let [subject, twin] = [EMPTY, EMPTY];
  let unsettled: Edit[] = [...author.edits([0, 0, trace.startContent])];
  let done = 0;
  for (let cut = 1; cut <= data.cuts; cut++) {
    for (const due = Math.round((trace.patches.length * cut) / data.cuts); done < due; done++) {
      for (const edit of author.edits(trace.patches[done])) unsettled.push(edit);
    }
    twin = fold(twin, unsettled).document;
    const { document, droppedRecords } = compact(fold(subject, unsettled).document, [], rules);
    [subject, unsettled] = [document, []];
    const chars = read(subject);
    if (!sameRead(chars, read(twin))) throw new WeftError(`At cut ${cut}, the read differs from the twin's.`);
    cuts.push({
      patches: done,
      marks: subject.marks.length,
      live: chars.length,
      deleted: twin.deleted.length,
      dropped: droppedRecords.length,
      retained: subject.deleted.length,
      subject: shapeOf(subject),
      twin: shapeOf(twin),
    });
  }
  const text = liveRecordsOf(subject).map(({ char }) => char);
  if (trace.endContent !== undefined && text.join('') !== trace.endContent) {
    throw new WeftError("The last text is not the trace's endContent.");
  }
  return cuts;
}

export function summarise(cuts: readonly Cut[]) {
  const last = cuts[cuts.length - 1];
  const dropped = sum(cuts, (cut) => cut.dropped);
  const retainedAMark = cuts.filter(({ marks }) => marks > 0).map(({ retained, marks }) => retained / marks);
  return {
    last,
    /** As the note counts: a retained record is met again at each later cut. */
    droppedAtCuts: dropped / (dropped + sum(cuts, (cut) => cut.retained)),
    /** Each deleted character counts once. */
    droppedInAll: dropped / last.deleted,
    /** A dropped record's level goes too only if nothing is kept below it. */
    levelsFreed: (last.twin.levels - last.subject.levels) / last.deleted,
    meanRetainedAMark: mean(retainedAMark) ?? 0,
    mostRetainedAMark: max(retainedAMark) ?? 0,
  };
}
