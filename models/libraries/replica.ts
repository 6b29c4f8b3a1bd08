import { emit, enqueueActions, not, setup } from 'xstate';
import { type ActorState, type Effect, loseInbox, type SystemState, send, signal } from '../../sim/index.ts';
import type { Certificate, Proposal } from '../kit/protocol/certification.ts';
import { CERTIFIER } from '../kit/protocol/certifier.ts';
import { covers, includes, replicaNames } from '../kit/protocol/vector.ts';
import { afterCut, afterEdit, afterImport, type Change, type ReplicaContext, reportOf } from './context.ts';
import type { Documents } from './documents.ts';
import { type EditEvent, editOf } from './edits.ts';
import type { OpMessage, Stamp, ToReplica } from './messages.ts';

export type Replica = ActorState<ReplicaContext>;

type ReplicaEvent = EditEvent | ToReplica | { type: 'crash' } | { type: 'restart' };

const ID = 'library-replica';

/** Each model has a machine of its own, bound to its library, so replicas are known by a tag. */
export const replicasIn = (state: SystemState): Replica[] =>
  state.ids.map((id) => state.actor(id) as Replica).filter((actor) => actor.hasTag(ID));

/** Ops wait for their causal past, and certificates for their turn. */
export function accepts(replica: Replica, event: ReplicaEvent): boolean {
  if (replica.matches('crashed')) return false;
  const { context } = replica;
  if (event.type === 'op') return covers(context.vector, event.op.past);
  return event.type !== 'certificate' || event.epoch <= context.epoch + 1;
}

function broadcast({ context: { vector, settings }, minted }: Change): Effect[] {
  const peers = replicaNames(vector.length).toSpliced(settings.slot, 1);
  return minted ? [send(peers, { type: 'op', op: minted })] : [];
}

function cutSignals({ document, ghost, settled, vector }: ReplicaContext, { declared }: Certificate<Stamp>): Effect[] {
  const removed = settled.some((seq) => seq > 0) && document.size < ghost.twin.size;
  return [
    signal('compactions'),
    ...(removed ? [signal('historyRemoved')] : []),
    ...(declared.some((op) => !includes(vector, op)) ? [signal('compactedInFlight')] : []),
  ];
}

const params = <TEvent>({ event }: { event: TEvent }): TEvent => event;

/** `documents` is a function, because the library is loaded only when a run needs it. */
export function replicaMachine(documents: () => Documents) {
  const edit = { guard: 'isIntact', actions: { type: 'edit', params } } as const;
  return setup({
    types: {
      context: {} as ReplicaContext,
      input: {} as ReplicaContext,
      events: {} as ReplicaEvent,
      emitted: {} as Effect,
    },
    guards: {
      isIntact: ({ context }) => context.document.failure === null,
      isNewProposal: ({ context }, { epoch }: Proposal) => epoch > context.reported,
      isNextCertificate: ({ context }, { epoch }: Certificate<Stamp>) => epoch === context.epoch + 1,
      awaitsCertificate: ({ context }) => context.reported > context.epoch,
    },
    actions: {
      edit: enqueueActions(({ context, enqueue }, event: EditEvent) => {
        const change = afterEdit(documents(), context, editOf(context.document.read, event));
        enqueue.assign(change.context);
        for (const effect of broadcast(change)) enqueue.emit(effect);
      }),
      import: enqueueActions(({ context, enqueue }, { op }: OpMessage) => {
        const change = afterImport(documents(), context, op);
        enqueue.assign(change.context);
        for (const effect of broadcast(change)) enqueue.emit(effect);
        if (context.epoch > 0) enqueue.emit(signal('importsAfterCompaction'));
      }),
      report: enqueueActions(({ context, enqueue }, { epoch }: Proposal) => {
        enqueue.assign({ reported: epoch });
        enqueue.emit(send(CERTIFIER, reportOf(context, epoch)));
      }),
      compact: enqueueActions(({ context, enqueue }, certificate: Certificate<Stamp>) => {
        const compacted = afterCut(documents(), context, certificate);
        enqueue.assign(compacted);
        for (const effect of cutSignals(compacted, certificate)) enqueue.emit(effect);
      }),
      loseInbox: emit(loseInbox()),
    },
  }).createMachine({
    id: ID,
    tags: ID,
    context: ({ input }) => input,
    initial: 'running',
    states: {
      running: {
        initial: 'editing',
        on: {
          insert: edit,
          delete: edit,
          mark: edit,
          unmark: edit,
          op: { actions: { type: 'import', params } },
          // The empty alternatives drop duplicates.
          proposal: [{ guard: { type: 'isNewProposal', params }, actions: { type: 'report', params } }, {}],
          certificate: [{ guard: { type: 'isNextCertificate', params }, actions: { type: 'compact', params } }, {}],
          crash: 'crashed',
        },
        states: {
          editing: { always: { guard: 'awaitsCertificate', target: 'reported' } },
          reported: { tags: 'waiting', always: { guard: not('awaitsCertificate'), target: 'editing' } },
        },
      },
      crashed: { tags: 'offline', entry: 'loseInbox', on: { restart: 'running' } },
    },
  });
}

export type ReplicaMachine = ReturnType<typeof replicaMachine>;
