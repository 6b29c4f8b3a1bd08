import type { AnyStateMachine } from 'xstate';
import { type Answer, always, each, type Property } from '../../../sim/index.ts';
import { liveRecordsOf } from '../document/document.ts';
import { typingAnchor } from '../document/peritext.ts';
import { charText } from '../document/wording.ts';
import { current } from '../protocol/durable.ts';
import type { Replica } from '../replica/datatype.ts';

function typesAsTwin({ id: replica, context: { durable, ghost, settings } }: Replica): Answer {
  const { document } = current(durable);
  for (const { id } of liveRecordsOf(document)) {
    const [own, twins] = [document, ghost.twin].map((text) => typingAnchor(text, id, settings.tombstones));
    if (own === twins) continue;
    const [cursor, here, there] = [id, own, twins].map((char) => charText(ghost.twin, char));
    return `${replica} would anchor what is typed after ${cursor} on ${here}, and its twin would on ${there}.`;
  }
  return true;
}

/**
 * The twin is given the replica's ops, anchors and all. Under Peritext's rule the tombstones choose those anchors, so
 * equal reads alone do not show that a user would have got the same text without compaction.
 */
export const typingIdentical = (chart: AnyStateMachine): Property =>
  always('typing-identical', each(chart, typesAsTwin), {
    description: 'Wherever a user types, a replica chooses the anchor that its twin would.',
  });
