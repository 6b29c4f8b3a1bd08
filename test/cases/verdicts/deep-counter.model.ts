// check --set ping=true --set depth=2000 => 1
// Right verdict: violated at step `depth`, in time that grows about linearly, and within --max-time.
import { actor, always, defineModel, each, send, z } from 'weft-testbed';
import { assign, emit, setup } from 'xstate';

const step = assign({ n: ({ context }) => context.n + 1 });
const counter = setup({ types: { context: {} as { n: number } } }).createMachine({
  context: { n: 0 },
  on: { inc: { actions: step }, pong: { actions: [step, emit(send('echo', { type: 'ping' }))] } },
});
const echo = setup({}).createMachine({
  entry: emit(send('counter', { type: 'pong' })),
  on: { ping: { actions: emit(send('counter', { type: 'pong' })) } },
});

export default defineModel({
  name: 'deep-counter',
  params: z.object({ depth: z.int().default(10_000), ping: z.boolean().default(false) }),
  system: ({ ping }) => ({ actors: ping ? { counter, echo } : { counter: actor(counter, { choices: { inc: {} } }) } }),
  properties: ({ depth, ping }) => [
    always(
      'small',
      each(counter, (s) => s.context.n < (ping ? depth / 2 : depth)),
    ),
  ],
});
