import { assign, enqueueActions, setup } from 'xstate';
import {
  actor,
  always,
  causal,
  defineModel,
  each,
  fifo,
  happens,
  leadsTo,
  send,
  signal,
  some,
  sometimes,
  unordered,
  z,
} from '../../../../../sim/index.ts';

// Replicas grow a shared tree. Node names come from a Lamport clock, so removing one step renames all later nodes.
const replica = setup({}).createMachine({
  id: 'replica',
  context: ({ input }) => ({ ...input, clock: 0, depths: { root: 0 }, deepestHeard: 0 }),
  on: {
    add: {
      actions: enqueueActions(({ context, event, enqueue }) => {
        const clock = context.clock + 1;
        const node = { type: 'node', name: `${context.self}${clock}`, clock, depth: context.depths[event.under] + 1 };
        if (node.depth === context.throwAt) throw new Error('too deep to add');
        enqueue.assign({ clock, depths: { ...context.depths, [node.name]: node.depth } });
        enqueue.emit(send(context.peers, node));
        enqueue.emit(signal('added'));
        enqueue.emit(signal('share', 1 / (clock + 2)));
      }),
    },
    node: {
      actions: assign(({ context, event }) => ({
        clock: Math.max(context.clock, event.clock),
        depths: { ...context.depths, [event.name]: event.depth },
        deepestHeard: Math.max(context.deepestHeard, event.depth),
      })),
    },
  },
});

export default defineModel({
  name: 'tree',
  params: z.object({
    replicas: z.int().min(2).max(4).default(3),
    adds: z.int().min(0).max(1000).default(8),
    /** Hearing of a node this deep is the bug. */
    tooDeep: z.int().default(99),
    throwAt: z.int().default(99),
    order: z.enum(['fifo', 'unordered', 'causal']).default('fifo'),
    faults: z.enum(['none', 'mended', 'lossy']).default('none'),
  }),
  system: ({ replicas, adds, throwAt, order, faults }) => {
    const ids = ['A', 'B', 'C', 'D'].slice(0, replicas);
    const add = {
      role: 'optional',
      budget: 'adds',
      options: ({ context }) =>
        Object.keys(context.depths)
          .sort((a, b) => context.depths[a] - context.depths[b])
          .map((under) => ({ under })),
    };
    const spec = (self) =>
      actor(replica, { input: { self, throwAt, peers: ids.filter((id) => id !== self) }, choices: { add } });
    const allowed = { none: {}, mended: { drop: 2, resend: true, duplicate: 2, partition: 2 }, lossy: { drop: 1 } };
    return {
      actors: Object.fromEntries(ids.map((id) => [id, spec(id)])),
      network: { fifo, unordered, causal }[order]({ ...allowed[faults], label: ({ name }) => name }),
      budgets: { adds },
    };
  },
  properties: ({ tooDeep }) => [
    always(
      'shallow',
      each(replica, ({ id, context }) => context.deepestHeard < tooDeep || `${id} heard of a deep node.`),
    ),
    sometimes('grew', happens('added')),
    sometimes(
      'four-deep',
      some(replica, ({ context }) => context.deepestHeard >= 4),
      { optIn: true },
    ),
    leadsTo(
      'converges',
      () => true,
      (state) => new Set(state.all(replica).map(({ context }) => context.depths)).size === 1,
      { optIn: true },
    ),
  ],
  names: ({ step, sent }) => (step.do === 'add' ? [sent[0].message.name] : []),
  simpler: (params) => [
    { ...params, replicas: params.replicas - 1 },
    { ...params, adds: params.adds - 1 },
  ],
  workload: () => ({ demands: ['converges'] }),
});
