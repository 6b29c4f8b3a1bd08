// check --set grows=inbox --max-time 3 => 3
// check --set grows=counter --max-time 3 => 3
// check --set grows=log --max-time 3 => 3
// check --set grows=text --max-time 3 => 3
// Right verdict: inconclusive, exit 3, within the bounds.
import { actor, defineModel, fifo, send, unordered, z } from 'weft-testbed';
import { assign, emit, setup } from 'xstate';

const node = setup({ types: { context: {} as { n: number; log: number[]; text: string } } }).createMachine({
  context: { n: 0, log: [], text: 'x' },
  on: {
    counter: { actions: assign({ n: ({ context }) => context.n + 1 }) },
    log: { actions: assign({ log: ({ context }) => [...context.log, context.log.length] }) },
    text: { actions: assign({ text: ({ context }) => context.text + 'y'.repeat(1000) }) },
    inbox: { actions: emit(send('peer', { type: 'beat' })) },
  },
});
const peer = setup({}).createMachine({ on: { beat: {} } });

export default defineModel({
  name: 'unbounded',
  params: z.object({
    grows: z.enum(['counter', 'log', 'text', 'inbox']).default('counter'),
    ordered: z.boolean().default(true),
  }),
  system: ({ grows, ordered }) => ({
    actors: { node: actor(node, { choices: { [grows]: {} } }), peer },
    network: ordered ? fifo() : unordered(),
  }),
  properties: [],
});
