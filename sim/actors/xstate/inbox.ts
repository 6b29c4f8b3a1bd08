import { type AnyEventObject, assign, emit, enqueueActions, setup } from 'xstate';
import { textOf } from '../../kernel/json.ts';
import type { Envelope, InboxEffect, Mail, Matrix } from '../../kernel/outputs.ts';
import type { Network } from '../../model/network.ts';

export interface Letter {
  readonly envelope: Envelope;
  readonly lost: boolean;
  /** Where messages last: it has been delivered since it was last sent. */
  readonly arrived?: true;
}

export interface InboxContext extends Mail {
  readonly order: Network['order'];
  /** A message stays deliverable for good. */
  readonly lasting: boolean;
  readonly marksArrivals: boolean;
  readonly resend: boolean;
  readonly queue: readonly Letter[];
  readonly past: Matrix;
}

type InboxEvent =
  | { type: 'accept' | 'deliver' | 'duplicate' | 'drop' | 'resend'; envelope: Envelope }
  | { type: 'partition' | 'heal'; from: string }
  | {
      type: 'post';
      to: Readonly<Record<string, number>>;
      message: AnyEventObject;
      representation?: Envelope['representation'];
    }
  | { type: 'share'; to?: string }
  | { type: 'learn'; past: Matrix }
  | { type: 'loseAll' };

type Queue = InboxContext['queue'];

/** Sorts away what the network does not remember: the order between links and, if unordered, within one. */
export function tidy(context: InboxContext, queue: Queue): Queue {
  const keyOf = ({ envelope }: Letter): string => (context.order === 'unordered' ? textOf(envelope) : envelope.from);
  const lostLast = (a: Letter, b: Letter): number =>
    context.order === 'unordered' ? +a.lost - +b.lost || +!!a.arrived - +!!b.arrived : 0;
  const sorted = queue.toSorted((a, b) => (keyOf(a) === keyOf(b) ? lostLast(a, b) : keyOf(a) < keyOf(b) ? -1 : 1));
  if (!context.lasting) return sorted;
  return sorted.filter(({ envelope, lost }, index) => indexOf(sorted, envelope, lost) === index);
}

// Envelopes are interned, so equal ones are identical.
function indexOf(queue: Queue, envelope: Envelope, lost: boolean): number {
  return queue.findIndex((entry) => entry.envelope === envelope && entry.lost === lost);
}

/** The messages that are next on their link. Loss is only modelled there: losing one earlier shows no difference. */
export function frontOf({ order, queue }: InboxContext, wanted: (letter: Letter) => boolean): Envelope[] {
  const front = new Set<Envelope>();
  for (let at = 0; at < queue.length; at++) {
    const { envelope } = queue[at];
    const isNext = order === 'unordered' || at === 0 || queue[at - 1].envelope.from !== envelope.from;
    if (isNext && wanted(queue[at])) front.add(envelope);
  }
  return [...front];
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

function marked(context: InboxContext, envelope: Envelope, lost: boolean): Queue {
  return tidy(context, context.queue.with(indexOf(context.queue, envelope, !lost), { envelope, lost }));
}

function without({ queue }: InboxContext, envelope: Envelope): Queue {
  return queue.toSpliced(indexOf(queue, envelope, false), 1);
}

function delivered(context: InboxContext, envelope: Envelope): Queue {
  if (!context.lasting) return without(context, envelope);
  if (!context.marksArrivals) return context.queue;
  return context.queue.with(indexOf(context.queue, envelope, false), { envelope, lost: false, arrived: true });
}

export const messageDuty = (name: string, envelope: Envelope): string => `${name} ${textOf(envelope)}`;

/** A message that is lost is owed no more, even if an equal one is in flight. */
const released = (envelopes: readonly Envelope[]): InboxEffect => ({
  type: 'weft.release',
  duties: envelopes.map((envelope) => messageDuty('deliver', envelope)),
});

const envelopeOf = ({ event }: { event: { envelope: Envelope } }): Envelope => event.envelope;

/** All that is on its way to one actor. One machine a destination, so that its states repeat and memoise well. */
export const inbox = setup({
  types: {
    context: {} as InboxContext,
    events: {} as InboxEvent,
    emitted: {} as InboxEffect,
    input: {} as Pick<InboxContext, 'self' | 'order' | 'lasting' | 'marksArrivals' | 'resend'>,
  },
  guards: {
    canArrive: ({ context }, envelope: Envelope) =>
      !context.down.includes(envelope.from) && !awaitsItsPast(context, envelope),
    allLinksUp: ({ context }) => context.down.length === 0,
  },
  actions: {
    enqueue: assign(({ context }, envelope: Envelope) => ({
      queue: tidy(context, [...context.queue, { envelope, lost: false }]),
    })),
    handOver: emit((_, { message, representation }: Envelope) => ({
      type: 'weft.deliver' as const,
      message,
      representation,
    })),
    learnPast: assign(({ context }, { past }: Pick<Envelope, 'past'>) => ({ past: merged(context.past, past) })),
    consume: assign(({ context }, envelope: Envelope) => ({
      queue: delivered(context, envelope),
      past: merged(context.past, envelope.past),
    })),
    lose: enqueueActions(({ context, enqueue }, envelope: Envelope) => {
      const queue = context.resend ? marked(context, envelope, true) : without(context, envelope);
      enqueue.assign({ queue });
      if (indexOf(queue, envelope, false) >= 0) enqueue.emit(released([envelope]));
    }),
    loseAll: enqueueActions(({ context, enqueue }) => {
      const lost = context.queue.map(({ envelope }) => ({ envelope, lost: true }));
      enqueue.assign({ queue: context.resend ? tidy(context, lost) : [] });
      if (lost.length > 0) enqueue.emit(released(lost.map(({ envelope }) => envelope)));
    }),
    sharePast: emit(({ context }, to: string | undefined) => ({ type: 'weft.past' as const, to, past: context.past })),
    restore: assign(({ context }, envelope: Envelope) => ({ queue: marked(context, envelope, false) })),
    cutLink: assign(({ context }, from: string) => ({ down: [...context.down, from].sort() })),
    mendLink: assign(({ context }, from: string) => ({ down: context.down.filter((other) => other !== from) })),
    stampAndForward: enqueueActions(
      ({ context, enqueue }, { to, message, representation }: InboxEvent & { type: 'post' }) => {
        const destinations = Object.entries(to).flatMap(([id, copies]) => Array<string>(copies).fill(id));
        const row = { ...context.past[context.self] };
        for (const id of destinations) row[id] = (row[id] ?? 0) + 1;
        const past = { ...context.past, [context.self]: row };
        enqueue.assign({ past });
        const envelope = { from: context.self, message, past, ...(representation && { representation }) };
        for (const id of destinations) enqueue.emit({ type: 'weft.forward', to: id, envelope });
      },
    ),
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
