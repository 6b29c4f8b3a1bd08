import type { AnyStateMachine } from 'xstate';
import { type Answer, always, each, never, type Property } from '../../../sim/index.ts';
import { type Document, recordsOf, type Side } from '../document/document.ts';
import { survivorsOf } from '../document/survivors.ts';
import { charText } from '../document/wording.ts';
import { current } from '../protocol/durable.ts';
import { composesMaps, type Settings } from '../protocol/settings.ts';
import type { Replica } from '../replica/datatype.ts';
import { compensationLemma, correctedLemma } from './compensation.ts';
import { mapProperties } from './maps.ts';
import { readsIdentical } from './reads.ts';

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

type Design = Pick<Settings, 'spans' | 'policy' | 'pairDrop' | 'composeMaps' | 'flaws'>;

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
  compensationLemma(chart),
  // A dropped pair takes with it the boundaries by which this lemma explains a difference.
  ...(design.policy === 'reanchor' && design.spans === 'note' && !design.pairDrop ? correctedLemma(chart) : []),
  ...(composesMaps(design) ? mapProperties(chart) : []),
];
