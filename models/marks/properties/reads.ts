import type { AnyStateMachine } from 'xstate';
import { type Answer, always, each, type Property } from '../../../sim/index.ts';
import { sameRead } from '../document/read.ts';
import { charText, visible } from '../document/wording.ts';
import { current } from '../protocol/durable.ts';
import { subjectRead, twinRead } from '../protocol/reads.ts';
import type { Replica } from '../replica/datatype.ts';
import { explainDifference } from './explain.ts';

export function readsAsTwin({ id, context }: Replica): Answer {
  const [twin, subject] = [twinRead(context), subjectRead(context)];
  const lost = current(context.durable).unapplied.at(0);
  const failure =
    lost &&
    `${id} cannot insert ${visible(lost.char)}: its anchor ${charText(context.ghost.twin, lost.after)} is gone.`;
  if (sameRead(twin, subject)) return failure ?? true;
  const difference = explainDifference(
    { name: 'its never-compacted twin', heading: 'twin', read: twin },
    { name: id, heading: `subject (${id})`, read: subject },
  );
  return failure ? `${failure}\n${difference}` : difference;
}

/** The design note's claim for H-A, and its obligations O3 and O4. */
export const readsIdentical = (chart: AnyStateMachine): Property =>
  always('reads-identical', each(chart, readsAsTwin), {
    description: 'Each replica reads as its twin does, which got the same ops and never compacted.',
  });
