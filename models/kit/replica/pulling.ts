// Replicas that send no updates. A replica gives notice of each op that it makes. A peer that lacks the op sends it a
// summary of what the peer has, and gets a delta in answer. All three are messages, so each can be late, lost or repeated.
import { type AnyStateMachine, emit, setup } from 'xstate';
import { type Effect, send } from '../../../sim/index.ts';
import { type Durable, has, withOp } from '../protocol/durable.ts';
import type { Delta, Notice, Op, Summary } from '../protocol/messages.ts';
import { includes, replicaName, replicaNames } from '../protocol/vector.ts';
import { down, onEvent, peersOf, type ReplicaEvent, replicaParts, rootOf, running } from './chart.ts';
import type { Pulling, ReplicaContext, Replicated } from './datatype.ts';
import { type ReplicaChange, withEcho } from './moves.ts';

type PullingEvent = ReplicaEvent | Notice | Summary | Delta | { type: 'pull'; from: string };

const nextSerial = ({ serial = 0 }: Durable): number => serial + 1;

function onPull({ subject, twin }: Pulling, context: ReplicaContext, peer: number): ReplicaChange {
  const { durable, settings } = context;
  const [{ base, summary }, { ghost, shadow }] = [subject.summary(context), twin.summary(context)];
  const serial = nextSerial(durable);
  const message: Summary = { type: 'summary', author: settings.slot, serial, vector: durable.vector, summary, shadow };
  const asked = [...new Set(durable.asked).add(peer)].sort();
  return { durable: { ...durable, base, asked, serial }, ghost, effects: [send(replicaName(peer), message)] };
}

function onSummary({ subject, twin }: Pulling, context: ReplicaContext, asked: Summary): ReplicaChange {
  const { durable, settings } = context;
  const { base, delta, ops } = subject.delta(context, asked.summary);
  const { ghost, shadow } = twin.delta(context, asked.shadow);
  const lacked = ops.filter((op) => !includes(asked.vector, op));
  const serial = nextSerial(durable);
  const message: Delta = { type: 'delta', author: settings.slot, serial, ops: lacked, delta, shadow };
  return { durable: { ...durable, base, serial }, ghost, effects: [send(replicaName(asked.author), message)] };
}

function onDelta({ subject, twin }: Pulling, context: ReplicaContext, answer: Delta): ReplicaChange {
  const { base, echo } = subject.merge(context, answer);
  const news = answer.ops.filter((op) => !has(context.durable, op));
  const asked = context.durable.asked?.filter((peer) => peer !== answer.author);
  return withEcho(
    context,
    news.reduce<Durable>(withOp, { ...context.durable, base, asked }),
    echo,
    twin.merge(context, answer),
  );
}

export function pullingChart(type: Replicated, pulling: Pulling): AnyStateMachine {
  const { action, guards, actions } = replicaParts<ReplicaContext, PullingEvent>(type);
  const up = running(type);
  const { op: _neverSent, ...on } = up.on;
  return setup({
    types: {} as { context: ReplicaContext; input: ReplicaContext; events: PullingEvent; emitted: Effect },
    guards: { ...guards, lacksOp: ({ context }, notice: Notice) => !has(context.durable, notice) },
    actions: {
      ...actions,
      broadcast: emit(({ context }, { author, seq }: Op) => send(peersOf(context), { type: 'notice', author, seq })),
      askAuthor: action((context, { author }: Notice) => onPull(pulling, context, author)),
      askPeer: action((context, { from }: { from: string }) =>
        onPull(pulling, context, replicaNames(context.settings.replicas).indexOf(from)),
      ),
      answer: action((context, summary: Summary) => onSummary(pulling, context, summary)),
      merge: action((context, delta: Delta) => onDelta(pulling, context, delta)),
    },
  }).createMachine({
    ...rootOf(type),
    context: ({ input }) => input,
    initial: 'running',
    states: {
      running: {
        ...up,
        on: {
          ...on,
          notice: [{ guard: onEvent('lacksOp'), actions: onEvent('askAuthor') }, {}],
          pull: { actions: onEvent('askPeer') },
          summary: { actions: onEvent('answer') },
          delta: { actions: onEvent('merge') },
          silence: 'silent',
        },
      },
      ...down,
    },
  });
}
