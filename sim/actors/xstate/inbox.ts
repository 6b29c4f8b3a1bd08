// The network, as one machine for each destination, so that its states repeat and memoise well.
import { assign, emit, enqueueActions, setup } from 'xstate';
import { canonicalJson } from '../../kernel/json.ts';
import type { Envelope, InboxEffect, Mail, Matrix, Letter as Payload } from '../../kernel/outputs.ts';
import type { Network } from '../../model/network.ts';

export interface Letter {
  readonly envelope: Envelope;
  readonly lost: boolean;
  /** On a duplicating network: it has been delivered since it was last sent. */
  readonly arrived?: true;
}

export interface InboxSettings {
  readonly self: string;
  readonly order: Network['order'];
  /** A message stays deliverable for good. */
  readonly duplicating: boolean;
  /** Tells a first delivery from a later one. Only deadlock and liveness depend on that. */
  readonly marksArrivals: boolean;
  readonly resend: boolean;
}

export interface InboxContext extends Mail, InboxSettings {
  readonly queue: readonly Letter[];
  readonly past: Matrix;
  /** Only where links are ordered and may duplicate: all that they have delivered, as any of it may come again. */
  readonly delivered?: readonly Envelope[];
}

type Post = Payload & { to: Readonly<Record<string, number>> };

type InboxEvent =
  | { type: 'accept' | 'deliver' | 'duplicate' | 'drop' | 'resend'; envelope: Envelope }
  | { type: 'partition' | 'heal'; from: string }
  | ({ type: 'post' } & Post)
  | { type: 'share'; to?: string }
  | { type: 'learn'; past: Matrix }
  | { type: 'loseAll' };

type Queue = InboxContext['queue'];

// Envelopes are interned, so equal ones are identical.
export function indexOf(queue: Queue, envelope: Envelope, lost: boolean): number {
  return queue.findIndex((entry) => entry.envelope === envelope && entry.lost === lost);
}

function awaitsItsPast({ self, queue }: InboxContext, { from, past }: Envelope): boolean {
  return queue.some(({ envelope: other }) => {
    const number = other.past?.[other.from][self];
    return other.from !== from && number !== undefined && number <= (past?.[other.from]?.[self] ?? 0);
  });
}

function merged(mine: Matrix, theirs: Matrix | undefined): Matrix {
  if (!theirs) return mine;
  const matrix = { ...mine };
  for (const [from, row] of Object.entries(theirs)) {
    const counts = Object.entries(row).map(([to, count]) => [to, Math.max(count, mine[from]?.[to] ?? 0)]);
    matrix[from] = { ...mine[from], ...Object.fromEntries(counts) };
  }
  return matrix;
}

const marked = ({ queue }: InboxContext, envelope: Envelope, lost: boolean): Queue =>
  queue.with(indexOf(queue, envelope, !lost), { envelope, lost });

const without = ({ queue }: InboxContext, envelope: Envelope): Queue =>
  queue.toSpliced(indexOf(queue, envelope, false), 1);

function afterArrival(context: InboxContext, envelope: Envelope): Queue {
  if (!context.duplicating) return without(context, envelope);
  if (!context.marksArrivals) return context.queue;
  return context.queue.with(indexOf(context.queue, envelope, false), { envelope, lost: false, arrived: true });
}

/** Each message once, so that the states stay finite. Its causal past is known by now, and is left out. */
function remembering(delivered: readonly Envelope[], { past: _, ...copy }: Envelope): readonly Envelope[] {
  const isSame = ({ from, message, representation }: Envelope): boolean =>
    from === copy.from && message === copy.message && representation === copy.representation;
  return delivered.some(isSame) ? delivered : [...delivered, copy];
}

export const messageFairness = (name: string, envelope: Envelope): string => `${name} ${canonicalJson(envelope)}`;

/** A message that is lost is owed no more, even if an equal one is in flight. */
const released = (envelopes: readonly Envelope[]): InboxEffect => ({
  type: 'weft.release',
  constraints: envelopes.map((envelope) => messageFairness('deliver', envelope)),
});

const envelopeOf = ({ event }: { event: { envelope: Envelope } }): Envelope => event.envelope;

/** All that is on its way to one actor. */
export const inbox = setup({
  types: {
    context: {} as InboxContext,
    events: {} as InboxEvent,
    emitted: {} as InboxEffect,
    input: {} as InboxSettings & Pick<InboxContext, 'delivered'>,
  },
  guards: {
    canArrive: ({ context }, envelope: Envelope) =>
      !context.down.includes(envelope.from) && !awaitsItsPast(context, envelope),
    allLinksUp: ({ context }) => context.down.length === 0,
  },
  actions: {
    enqueue: assign(({ context }, envelope: Envelope) => ({ queue: [...context.queue, { envelope, lost: false }] })),
    handOver: emit((_, envelope: Envelope) => ({ type: 'weft.deliver' as const, envelope })),
    learnPast: assign(({ context }, { past }: Pick<Envelope, 'past'>) => ({ past: merged(context.past, past) })),
    consume: assign(({ context }, envelope: Envelope) => ({
      queue: afterArrival(context, envelope),
      past: merged(context.past, envelope.past),
      ...(context.delivered && { delivered: remembering(context.delivered, envelope) }),
    })),
    lose: enqueueActions(({ context, enqueue }, envelope: Envelope) => {
      const queue = context.resend ? marked(context, envelope, true) : without(context, envelope);
      enqueue.assign({ queue });
      if (indexOf(queue, envelope, false) >= 0) enqueue.emit(released([envelope]));
    }),
    loseAll: enqueueActions(({ context, enqueue }) => {
      const lost = context.queue.map(({ envelope }) => ({ envelope, lost: true }));
      enqueue.assign({ queue: context.resend ? lost : [] });
      if (lost.length > 0) enqueue.emit(released(lost.map(({ envelope }) => envelope)));
    }),
    sharePast: emit(({ context }, to: string | undefined) => ({ type: 'weft.past' as const, to, past: context.past })),
    restore: assign(({ context }, envelope: Envelope) => ({ queue: marked(context, envelope, false) })),
    cutLink: assign(({ context }, from: string) => ({ down: [...context.down, from] })),
    mendLink: assign(({ context }, from: string) => ({ down: context.down.filter((other) => other !== from) })),
    stampAndForward: enqueueActions(({ context, enqueue }, { to, message, representation }: Post) => {
      const destinations = Object.entries(to).flatMap(([id, copies]) => Array<string>(copies).fill(id));
      const row = { ...context.past[context.self] };
      for (const id of destinations) row[id] = (row[id] ?? 0) + 1;
      const past = { ...context.past, [context.self]: row };
      enqueue.assign({ past });
      const envelope = { from: context.self, message, past, ...(representation && { representation }) };
      for (const id of destinations) enqueue.emit({ type: 'weft.forward', to: id, envelope });
    }),
  },
}).createMachine({
  id: 'weft.inbox',
  context: ({ input }) => ({ ...input, queue: [], down: [], past: {} }),
  initial: 'connected',
  states: {
    connected: {
      on: { partition: { target: 'partitioned', actions: { type: 'cutLink', params: ({ event }) => event.from } } },
    },
    partitioned: {
      always: { guard: 'allLinksUp', target: 'connected' },
      on: {
        partition: { actions: { type: 'cutLink', params: ({ event }) => event.from } },
        heal: { actions: { type: 'mendLink', params: ({ event }) => event.from } },
      },
    },
  },
  on: {
    post: { actions: { type: 'stampAndForward', params: ({ event }) => event } },
    share: { actions: { type: 'sharePast', params: ({ event }) => event.to } },
    learn: { actions: { type: 'learnPast', params: ({ event }) => event } },
    accept: { actions: { type: 'enqueue', params: envelopeOf } },
    deliver: {
      guard: { type: 'canArrive', params: envelopeOf },
      actions: [
        { type: 'consume', params: envelopeOf },
        { type: 'handOver', params: envelopeOf },
      ],
    },
    duplicate: {
      guard: { type: 'canArrive', params: envelopeOf },
      actions: [
        { type: 'learnPast', params: envelopeOf },
        { type: 'handOver', params: envelopeOf },
      ],
    },
    drop: { actions: { type: 'lose', params: envelopeOf } },
    resend: { actions: { type: 'restore', params: envelopeOf } },
    loseAll: { actions: 'loseAll' },
  },
});
