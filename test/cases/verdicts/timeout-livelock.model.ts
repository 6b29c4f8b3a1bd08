// check --only loads => 1
// Right verdict: violated. Every attempt may time out; each is a new promise, so none is owed an end.
import { actor, defineModel, each, eventually } from 'weft-testbed';
import { assign, fromPromise, setup } from 'xstate';

const loader = setup({
  types: { context: {} as { mirror: number } },
  actors: { get: fromPromise(async () => 'ok') },
}).createMachine({
  context: { mirror: 0 },
  initial: 'loading',
  states: {
    loading: {
      invoke: { src: 'get', input: ({ context }) => context.mirror, onDone: 'loaded' },
      after: {
        1000: { target: 'loading', reenter: true, actions: assign({ mirror: ({ context }) => 1 - context.mirror }) },
      },
    },
    loaded: { type: 'final' },
  },
});

export default defineModel({
  name: 'timeout-livelock',
  system: () => ({ actors: { loader: actor(loader, { invokes: { get: { outputs: ['ok'] } } }) } }),
  properties: [
    eventually(
      'loads',
      each(loader, (s) => s.matches('loaded')),
    ),
  ],
});
