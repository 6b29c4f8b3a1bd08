import { assign, emit, setup } from 'xstate';
import { call, type Effect } from '../../../sim/index.ts';
import type { ToReplica } from '../../kit/protocol/messages.ts';
import { replicaName } from '../../kit/protocol/vector.ts';
import type { Edit } from '../document/document.ts';
import type { Op } from '../protocol/messages.ts';
import { type HistoryItem, keyOf } from './contract.ts';

export const SUBJECT = replicaName(0);

/** The history as one author's ops, numbered in their order of arrival, and a certificate for each cut. */
export function messagesOf(history: readonly HistoryItem[]): ToReplica[] {
  const opOf = (edit: Edit, seq: number): Op => ({ author: 0, seq, time: seq, past: [seq - 1], edit });
  const keys = history.flatMap((entry) => (entry.op === 'cut' ? [] : keyOf(entry)));
  let [arrived, epoch] = [0, 0];
  return history.map((entry) => {
    if (entry.op !== 'cut') return { type: 'op', op: opOf(entry, ++arrived) };
    const declared = entry.inFlight.map((edit, index) => {
      const arrival = keys.indexOf(keyOf(edit), arrived);
      return opOf(edit, 1 + (arrival < 0 ? keys.length + index : arrival));
    });
    return { type: 'certificate', epoch: ++epoch, cut: [arrived], declared };
  });
}

/** Hands the replica one entry a step. */
export function feederMachine(messages: readonly ToReplica[]) {
  return setup({
    types: { context: {} as { fed: number }, events: {} as { type: 'next' }, emitted: {} as Effect },
    guards: { isExhausted: ({ context }) => context.fed === messages.length },
    actions: {
      feed: emit(({ context }) => call(SUBJECT, messages[context.fed])),
      advance: assign({ fed: ({ context }) => context.fed + 1 }),
    },
  }).createMachine({
    id: 'history',
    context: { fed: 0 },
    initial: 'feeding',
    states: {
      feeding: { always: { guard: 'isExhausted', target: 'finished' }, on: { next: { actions: ['feed', 'advance'] } } },
      finished: { type: 'final' },
    },
  });
}
