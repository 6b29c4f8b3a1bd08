// check => 0
// Right verdict: holds, as with --set viaCall=false. "first" is sent before the call that causes "second".
import { actor, always, call, causal, defineModel, each, send, z } from 'weft-testbed';
import { emit, setup } from 'xstate';

const origin = (viaCall: boolean) =>
  setup({}).createMachine({
    initial: 'idle',
    states: {
      idle: { on: { go: 'sent' } },
      sent: { entry: emit(send('sink', { type: 'first' })), on: { tell: 'told' } },
      told: { entry: emit((viaCall ? call : send)('relay', { type: 'poke' })) },
    },
  });
const relay = setup({}).createMachine({ on: { poke: { actions: emit(send('sink', { type: 'second' })) } } });
const sink = setup({}).createMachine({
  initial: 'empty',
  states: { empty: { on: { first: 'fine', second: 'outOfOrder' } }, fine: {}, outOfOrder: {} },
});

export default defineModel({
  name: 'causal-through-call',
  params: z.object({ viaCall: z.boolean().default(true) }),
  system: ({ viaCall }) => ({
    actors: { origin: actor(origin(viaCall), { choices: { go: {}, tell: {} } }), relay, sink },
    network: causal(),
  }),
  properties: [
    always(
      'in-order',
      each(sink, (s) => !s.matches('outOfOrder')),
    ),
  ],
});
