// check => 1
// Right verdict on a link that replays its unacknowledged tail after a reconnect (1, 2, 1, 2): violated.
import { always, defineModel, fifo, never, send, signal } from 'weft-testbed';
import { assign, emit, setup } from 'xstate';

const writer = setup({}).createMachine({
  entry: [1, 2].map((version) => emit(send('cache', { type: 'put', version }))),
});
const cache = setup({ types: { context: {} as { version: number } } }).createMachine({
  context: { version: 0 },
  on: {
    put: [
      { guard: ({ context, event }) => event.version < context.version, actions: emit(signal('rolled-back')) },
      { actions: assign({ version: ({ event }) => event.version }) },
    ],
  },
});

export default defineModel({
  name: 'late-duplicate',
  system: () => ({ actors: { writer, cache }, network: fifo({ duplicate: true }) }),
  properties: [always('monotonic', never('rolled-back'))],
});
