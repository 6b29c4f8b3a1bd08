// check => 1
// Right verdict: violated. A Timeout makes the client charge again, as it does in a running xstate actor.
import { actor, always, defineModel, each } from 'weft-testbed';
import { fromPromise, setup } from 'xstate';

class Timeout extends Error {}
export const client = setup({
  actors: { charge: fromPromise(() => Promise.reject(new Timeout('slow'))) },
}).createMachine({
  initial: 'charging',
  states: {
    charging: {
      invoke: {
        src: 'charge',
        onDone: 'paid',
        onError: [
          { guard: ({ event }) => event.error instanceof Timeout, target: 'chargedTwice' },
          { target: 'failed' },
        ],
      },
    },
    chargedTwice: { type: 'final' },
    paid: { type: 'final' },
    failed: { type: 'final' },
  },
});

export default defineModel({
  name: 'error-instanceof',
  system: () => ({
    actors: { client: actor(client, { invokes: { charge: { outputs: ['ok'], errors: [new Timeout('slow')] } } }) },
  }),
  properties: [
    always(
      'charged-once',
      each(client, (s) => !s.matches('chargedTwice')),
    ),
  ],
});
