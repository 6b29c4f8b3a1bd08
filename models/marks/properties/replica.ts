import type { AnyStateMachine } from 'xstate';
import { type Answer, always, each, never, type Property } from '../../../sim/index.ts';
import { type Document, recordsOf, type Side } from '../document/document.ts';
import { sameRead } from '../document/read.ts';
import { survivorsOf } from '../document/survivors.ts';
import { charText, visible } from '../document/wording.ts';
import { current } from '../protocol/durable.ts';
import { subjectRead, twinRead } from '../protocol/reads.ts';
import { composesMaps, type Settings } from '../protocol/settings.ts';
import type { Replica } from '../replica/datatype.ts';
import { explainDifference } from './explain.ts';
import { mapProperties } from './maps.ts';

function readsAsTwin({ id, context }: Replica): Answer {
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

function keepsOrder({ id, context: { durable, ghost } }: Replica): Answer {
  const kept = recordsOf(current(durable).document);
  let place = 0;
  for (const [index, record] of kept.entries()) {
    while (place < ghost.twin.levels.length && ghost.twin.levels[place].id !== record.id) place++;
    if (place < ghost.twin.levels.length) continue;
    const [earlier, later] = [kept.at(index - 1) ?? record, record].map((char) => charText(ghost.twin, char.id));
    return `${id} has ${earlier} before ${later}, and its twin has them the other way round.`;
  }
  return true;
}

function scanner(document: Document): (id: number, side: Side) => number | undefined {
  const { live, home } = survivorsOf(document);
  return (id, side) => live[home({ id, side }) ?? live.length]?.id;
}

function scansAsTwin({ id, context: { durable, ghost } }: Replica): Answer {
  const { document } = current(durable);
  if (document.deleted.length === 0) return true;
  const [own, twins] = [scanner(document), scanner(ghost.twin)];
  const text = (found: number | undefined): string => (found === undefined ? 'nothing' : charText(ghost.twin, found));
  for (const dead of document.deleted) {
    for (const side of ['after', 'before'] as const) {
      const [found, wanted] = [own(dead, side), twins(dead, side)];
      if (found === wanted) continue;
      const scan = `Scanning ${side === 'after' ? 'left' : 'right'} from the dead ${text(dead)}`;
      return `${scan}, ${id} finds ${text(found)} and its twin finds ${text(wanted)}.`;
    }
  }
  return true;
}

function divergesOnlyWithExcuse(replica: Replica): Answer {
  const { suspects, twin } = replica.context.ghost;
  if (!suspects || suspects.straggler || suspects.rewriteTargets.some((id) => twin.deleted.includes(id))) return true;
  const answer = readsAsTwin(replica);
  return answer === true || `The reads differ with no straggler, and with every rewrite target alive.\n${answer}`;
}

/** The design note's claim for H-A, and its obligations O3 and O4. */
export const readsIdentical = (chart: AnyStateMachine): Property =>
  always('reads-identical', each(chart, readsAsTwin), {
    description: 'Each replica reads as its twin does, which got the same ops and never compacted.',
  });

type Design = Pick<Settings, 'composeMaps' | 'flaws'>;

/** All that can be asked of one replica's compactor, whoever feeds it. */
export const compactorProperties = (chart: AnyStateMachine, design: Design): Property[] => [
  readsIdentical(chart),
  // The design note's A1 and O1.
  always('order-preserved', each(chart, keepsOrder), {
    description: "A replica's records, dead ones too, are in its twin's birth order.",
  }),
  // Its A2 and O2.
  always('scan-factorises', each(chart, scansAsTwin), {
    description: 'From each dead record, the nearest live character on either side is the same as in the twin.',
  }),
  always('retention-bound', never('over-retention'), {
    description: "A cut keeps at most two dead records a mark, apart from declared ops' anchors.",
  }),
  always('compensation-lemma', each(chart, divergesOnlyWithExcuse), {
    description: 'Re-anchoring changes a read only after a straggler, or the death of a rewrite target.',
    optIn: true,
  }),
  ...(composesMaps(design) ? mapProperties(chart) : []),
];
