import type { EventObject } from 'xstate';
import { CERTIFIED, isCertified } from '../protocol/certification.ts';
import type { Settings } from '../protocol/durable.ts';
import type { Notice, Op, ToReplica } from '../protocol/messages.ts';
import { covers, type Vector } from '../protocol/vector.ts';
import type { Replica, Replicated } from './datatype.ts';

/** The network itself is unordered, so that proposals, reports and certificates may overtake ops. */
const IS_DUE: Record<Settings['delivery'], (vector: Vector, op: Op) => boolean> = {
  causal: (vector, { past }) => covers(vector, past),
  fifo: (vector, { author, seq }) => seq <= vector[author] + 1,
  unordered: () => true,
};

/** Whether the replica takes a message now. If not, it stays in flight. */
export function accepts({ subject }: Replicated, replica: Replica, event: EventObject): boolean {
  if (replica.hasTag('offline')) return false;
  const { context } = replica;
  const { vector, epoch } = context.durable;
  const { certification, delivery } = context.settings;
  const message = event as ToReplica | Notice;
  switch (message.type) {
    case 'op':
      if (message.retried && subject.receive(context, message.op).unlogged === 'rejected') return false;
      return IS_DUE[delivery](vector, message.op);
    // One pull from a peer at a time, which keeps the search small. Those of the budget `pulls` may overlap.
    case 'notice':
      return !context.durable.asked?.includes(message.author);
    case 'heartbeat':
      return covers(vector, message.vector);
    case 'certificate': {
      const awaitsCut = isCertified(certification) && CERTIFIED[certification].awaitsCut;
      return message.epoch <= epoch + 1 && (!awaitsCut || covers(vector, message.cut));
    }
    default:
      return true;
  }
}
