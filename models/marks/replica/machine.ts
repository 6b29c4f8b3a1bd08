import { assign, emit, enqueueActions, setup } from 'xstate';
import { type Effect, loseInbox, send } from '../../../sim/index.ts';
import type { Certificate, Proposal } from '../../kit/protocol/certification.ts';
import { CERTIFIER } from '../../kit/protocol/certifier.ts';
import { covers, replicaNames } from '../../kit/protocol/vector.ts';
import { type EditEvent, mint } from '../editing/mint.ts';
import { applyCertificate, applyOp, type ReplicaContext, settlementOf } from '../protocol/context.ts';
import { reportOf, stableCut, withHeard } from '../protocol/durable.ts';
import type { Heartbeat, Op, OpMessage, ToReplica } from '../protocol/messages.ts';
import { rulesOf, type Settings } from '../protocol/settings.ts';
import { arrivalSignals, cutSignals } from '../protocol/signals.ts';

export type ReplicaEvent =
  | EditEvent
  | ToReplica
  | { type: 'announce' }
  | { type: 'compact' }
  | { type: 'crash' }
  | { type: 'restart' }
  | { type: 'silence' };

export type JournalEntry =
  { readonly op: Op } | { readonly certificate: Certificate<Op> } | { readonly proposal: Proposal };

const peersOf = ({ replicas, slot }: Settings): string[] => replicaNames(replicas).toSpliced(slot, 1);

const ownCut = ({ durable, settings }: ReplicaContext): Certificate<Op> => stableCut(durable, settings.slot);

const theEvent = <TEvent>({ event }: { event: TEvent }): TEvent => event;

const replicaSetup = setup({
  types: {
    context: {} as ReplicaContext,
    input: {} as ReplicaContext,
    events: {} as ReplicaEvent,
    emitted: {} as Effect,
  },
  guards: {
    hasNoCertifier: ({ context }) => context.settings.certification === 'stability',
    awaitsCertificate: ({ context: { durable } }) => durable.reported > durable.epoch,
    isNewOp: ({ context }, { op }: { op: Op }) => !rulesOf(context.settings).isDuplicate(context.durable, op),
    isNewProposal: ({ context }, { epoch }: Proposal) => epoch > context.durable.reported,
    isNextCertificate: ({ context }, { epoch }: Certificate<Op>) => epoch === context.durable.epoch + 1,
    hasNews: ({ context: { durable, settings } }) => !covers(durable.heard?.[settings.slot] ?? [], durable.vector),
    hasStableOps: ({ context }) => !covers(context.durable.settled, ownCut(context).cut),
  },
  actions: {
    /** Runs before each op, report or certificate takes effect. A model with a disk provides its own. */
    journal: enqueueActions((_, _entry: JournalEntry) => {}),
    publish: enqueueActions(({ context, enqueue }, { op }: { op: Op }) => {
      enqueue.assign(applyOp(context, op));
      enqueue.emit(send(peersOf(context.settings), { type: 'op', op }));
    }),
    receive: enqueueActions(({ context, enqueue }, { op }: { op: Op }) => {
      enqueue.assign(applyOp(context, op));
      for (const effect of arrivalSignals(context, op)) enqueue.emit(effect);
    }),
    report: enqueueActions(
      ({ context: { durable, settings }, enqueue }, { proposal: { epoch } }: { proposal: Proposal }) => {
        enqueue.assign({ durable: { ...durable, reported: epoch } });
        enqueue.emit(send(CERTIFIER, reportOf(durable, settings.slot, epoch)));
      },
    ),
    compact: enqueueActions(({ context, enqueue }, { certificate }: { certificate: Certificate<Op> }) => {
      const settlement = settlementOf(context, certificate);
      enqueue.assign(applyCertificate(context, certificate, settlement));
      for (const effect of cutSignals(context, certificate, settlement)) enqueue.emit(effect);
    }),
    sendHeartbeat: enqueueActions(({ context: { durable, settings }, enqueue }) => {
      const { vector } = durable;
      enqueue.assign({ durable: withHeard(durable, settings.slot, vector) });
      enqueue.emit(send(peersOf(settings), { type: 'heartbeat', author: settings.slot, vector }));
    }),
    noteHeartbeat: assign(({ context }, { author, vector }: Heartbeat) => ({
      durable: withHeard(context.durable, author, vector),
    })),
    loseInbox: emit(loseInbox()),
  },
});

/** Whatever changes the durable state goes into the journal first. */
const journaled = <TType extends string, TParams>(type: TType, params: TParams) =>
  [
    { type: 'journal', params },
    { type, params },
  ] as const;

const publish = {
  actions: journaled('publish', ({ context, event }: { context: ReplicaContext; event: EditEvent }) => ({
    op: mint(context, event),
  })),
};
const receive = journaled('receive', ({ event }: { event: OpMessage }) => ({ op: event.op }));
const report = journaled('report', ({ event }: { event: Proposal }) => ({ proposal: event }));
const compactAsCertified = journaled('compact', ({ event }: { event: Certificate<Op> }) => ({ certificate: event }));
const compactAlone = journaled('compact', ({ context }: { context: ReplicaContext }) => ({
  certificate: ownCut(context),
}));

/** A replica that is up. It edits and takes ops in every phase: no cut stops the world. */
export const running = replicaSetup.createStateConfig({
  initial: 'resuming',
  on: {
    insert: publish,
    delete: publish,
    mark: publish,
    unmark: publish,
    undo: publish,
    // The empty alternatives drop duplicates. So each epoch has one report, which the network repeats if it is lost.
    op: [{ guard: { type: 'isNewOp', params: theEvent }, actions: receive }, {}],
    proposal: [
      {
        guard: { type: 'isNewProposal', params: theEvent },
        actions: report,
        target: '.reported',
      },
      {},
    ],
    certificate: [
      {
        guard: { type: 'isNextCertificate', params: theEvent },
        actions: compactAsCertified,
        target: '.resuming',
      },
      {},
    ],
  },
  states: {
    resuming: {
      always: [
        { guard: 'hasNoCertifier', target: 'tracking' },
        { guard: 'awaitsCertificate', target: 'reported' },
        { target: 'editing' },
      ],
    },
    editing: {},
    reported: { tags: 'waiting' },
    tracking: {
      on: {
        announce: { guard: 'hasNews', actions: 'sendHeartbeat' },
        heartbeat: { actions: { type: 'noteHeartbeat', params: theEvent } },
        compact: { guard: 'hasStableOps', actions: compactAlone },
      },
    },
  },
});

export const replicaMachine = replicaSetup.createMachine({
  id: 'replica',
  context: ({ input }) => input,
  initial: 'running',
  states: {
    running: { ...running, on: { ...running.on, crash: 'crashed', silence: 'silent' } },
    crashed: { tags: 'offline', entry: 'loseInbox', on: { restart: 'running' } },
    silent: { tags: 'offline' },
  },
});
