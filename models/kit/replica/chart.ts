import { type AnyStateMachine, type EventObject, emit, enqueueActions, setup } from 'xstate';
import { type Effect, loseInbox, send } from '../../../sim/index.ts';
import { type Certificate, isCertified, type Proposal } from '../protocol/certification.ts';
import { owesReport, ownCut, withHeard } from '../protocol/durable.ts';
import type { Heartbeat, Op, OpMessage, ToReplica } from '../protocol/messages.ts';
import { covers, replicaNames } from '../protocol/vector.ts';
import type { ReplicaContext, Replicated, Subject } from './datatype.ts';
import { type JournalEntry, onCertificate, onEdit, onOp, onProposal, type ReplicaChange } from './moves.ts';

/** Beside the edits, which each replicated type names for itself. */
export type ReplicaEvent<TEdit = unknown> =
  | ToReplica<TEdit>
  | { type: 'announce' }
  | { type: 'compact' }
  | { type: 'crash' }
  | { type: 'restart' }
  | { type: 'silence' };

type Given = { readonly context: Subject };

/** The actions that others call. A chart that extends this one gives its own `journal` or `broadcast`. */
type Callable<TEdit> =
  | { type: 'journal'; params: JournalEntry<TEdit> }
  | { type: 'broadcast'; params: Op }
  | { type: 'receive'; params: OpMessage };

export const peersOf = ({ settings }: Subject): string[] => replicaNames(settings.replicas).toSpliced(settings.slot, 1);

/** The guards and actions of a replica, for a chart whose context and events may be wider. */
export function replicaParts<TContext extends ReplicaContext, TEvent extends EventObject, TEdit = unknown>(
  type: Replicated,
) {
  /** xstate's `enqueueActions`, with the types of this chart. */
  const enqueuing = <TParams extends object | undefined = undefined>(
    collect: Parameters<
      typeof enqueueActions<TContext, TEvent, TParams, TEvent, never, Callable<TEdit>, never, never, Effect>
    >[0],
  ) => enqueueActions(collect);
  const action = <TParams extends object | undefined = undefined>(
    moveOn: (context: TContext, params: TParams) => ReplicaChange,
  ) =>
    enqueuing<TParams>(({ context, enqueue }, params) => {
      const { durable, ghost, entry, effects = [], minted } = moveOn(context, params);
      if (entry) enqueue({ type: 'journal', params: entry as JournalEntry<TEdit> });
      enqueue.assign(() => ({ durable, ghost }) as Partial<TContext>);
      for (const effect of effects) enqueue.emit(effect);
      if (minted) enqueue({ type: 'broadcast', params: minted });
    });
  return {
    enqueuing,
    action,
    guards: {
      hasNoCertifier: ({ context }: Given) => !isCertified(context.settings.certification),
      awaitsCertificate: ({ context: { durable } }: Given) => durable.reported > durable.epoch,
      isNewOp: ({ context }: Given, { op }: OpMessage) => !type.subject.isDuplicate(context, op),
      isNewProposal: ({ context }: Given, proposal: Proposal) => owesReport(context.durable, proposal),
      isNextCertificate: ({ context }: Given, { epoch }: Certificate<Op>) => epoch === context.durable.epoch + 1,
      hasNews: ({ context: { durable, settings } }: Given) =>
        !covers(durable.heard?.[settings.slot] ?? [], durable.vector),
      mayCutAlone: ({ context: { durable, settings } }: Given) =>
        settings.certification === 'none' || !covers(durable.settled, ownCut(durable, settings.slot).cut),
    },
    actions: {
      /** Runs before each op, report or certificate takes effect. */
      journal: enqueuing<JournalEntry<TEdit>>(() => {}),
      broadcast: emit<TContext, TEvent, Op, TEvent, Effect>(({ context }, op) =>
        send(peersOf(context), { type: 'op', op }),
      ),
      publish: action((context, event: EventObject) => onEdit(type, context, event)),
      receive: action((context, message: OpMessage) => onOp(type, context, message)),
      report: action((context, proposal: Proposal) => onProposal(type, context, proposal)),
      compact: action((context, certificate: Certificate<Op>) => onCertificate(type, context, certificate)),
      sendHeartbeat: action((context) => {
        const { durable, settings, ghost } = context;
        const heartbeat: Heartbeat = { type: 'heartbeat', author: settings.slot, vector: durable.vector };
        return {
          durable: withHeard(durable, settings.slot, durable.vector),
          ghost,
          effects: [send(peersOf(context), heartbeat)],
        };
      }),
      noteHeartbeat: action(({ durable, ghost }, { author, vector }: Heartbeat) => ({
        durable: withHeard(durable, author, vector),
        ghost,
      })),
      reload: action((context) => {
        const { durable, ghost } = context;
        return { durable: { ...durable, base: type.subject.restart?.(context) ?? durable.base }, ghost };
      }),
      loseInbox: emit<TContext, TEvent, undefined, TEvent, Effect>(loseInbox()),
    },
  };
}

/** A named guard or action, given the event at hand. */
export const onEvent = <const TName extends string>(type: TName) => ({
  type,
  params: <TEvent>({ event }: { event: TEvent }): TEvent => event,
});

export const editing = ({ edits }: Replicated): object =>
  Object.fromEntries(edits.map((edit) => [edit, { actions: onEvent('publish') }]));

/** A replica that is up. It edits and takes ops in every phase: no cut stops the world. */
export function running(type: Replicated) {
  return {
    initial: 'resuming',
    on: {
      ...editing(type),
      // The empty alternatives drop duplicates. So each proposal has one report, which the network repeats if it is lost.
      op: [{ guard: onEvent('isNewOp'), actions: onEvent('receive') }, {}],
      proposal: [{ guard: onEvent('isNewProposal'), actions: onEvent('report'), target: '.reported' }, {}],
      certificate: [{ guard: onEvent('isNextCertificate'), actions: onEvent('compact'), target: '.resuming' }, {}],
      crash: 'crashed',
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
          heartbeat: { actions: onEvent('noteHeartbeat') },
          compact: {
            guard: 'mayCutAlone',
            actions: {
              type: 'compact',
              params: ({ context }: Given) => ownCut(context.durable, context.settings.slot),
            },
          },
        },
      },
    },
  } as const;
}

export const down = {
  crashed: { tags: 'offline', entry: 'loseInbox', on: { restart: { target: 'running', actions: 'reload' } } },
  silent: { tags: 'offline' },
} as const;

export const rootOf = ({ id }: Replicated) => ({ id, tags: [...new Set(['replica', id])] });

/** The replica of a fixed group. */
export function replicaChart(type: Replicated): AnyStateMachine {
  const { guards, actions } = replicaParts<ReplicaContext, ReplicaEvent>(type);
  const up = running(type);
  return setup({
    types: {} as { context: ReplicaContext; input: ReplicaContext; events: ReplicaEvent; emitted: Effect },
    guards,
    actions,
  }).createMachine({
    ...rootOf(type),
    context: ({ input }) => input,
    initial: 'running',
    states: { running: { ...up, on: { ...up.on, silence: 'silent' } }, ...down },
  });
}
