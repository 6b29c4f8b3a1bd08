// check --set n=500 => 0
// Right verdict: holds, with n states.
import { actor, always, causal, defineModel, each, fifo, send, z } from 'weft-testbed';
import { emit, setup } from 'xstate';

const pass = emit(({ context }) => send(context.next, { type: 'token' }));
const node = setup({
  types: { context: {} as { next: string; first: boolean }, input: {} as { next: string; first: boolean } },
}).createMachine({
  context: ({ input }) => input,
  initial: 'start',
  states: {
    start: { always: [{ guard: ({ context }) => context.first, target: 'passed', actions: pass }, 'ready'] },
    ready: { on: { token: { target: 'passed', actions: pass } } },
    passed: {},
  },
});

export default defineModel({
  name: 'token-ring',
  params: z.object({ n: z.int().default(50), order: z.enum(['fifo', 'causal']).default('fifo') }),
  system: ({ n, order }) => ({
    actors: Object.fromEntries(
      Array.from({ length: n }, (_, i) => [
        `n${i}`,
        actor(node, { input: { next: `n${(i + 1) % n}`, first: i === 0 } }),
      ]),
    ),
    network: order === 'fifo' ? fifo() : causal(),
  }),
  properties: [
    always(
      'started',
      each(node, (s) => !s.matches('start')),
    ),
  ],
});
