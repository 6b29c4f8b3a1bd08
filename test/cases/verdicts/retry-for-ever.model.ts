// check --only loads => 1
// Right verdict: violated, as with --set backoff=true: the request may fail every time.
import { actor, defineModel, each, eventually, z } from 'weft-testbed';
import { fromPromise, setup } from 'xstate';

const loader = (backoff: boolean) =>
  setup({ actors: { get: fromPromise(async () => 'ok') } }).createMachine({
    id: 'loader',
    initial: 'loading',
    states: {
      loading: {
        invoke: { src: 'get', onDone: 'loaded', onError: backoff ? 'pausing' : { target: 'loading', reenter: true } },
      },
      pausing: { after: { 100: 'loading' } },
      loaded: { type: 'final' },
    },
  });

export default defineModel({
  name: 'retry-for-ever',
  params: z.object({ backoff: z.boolean().default(false) }),
  system: ({ backoff }) => ({
    actors: { loader: actor(loader(backoff), { invokes: { get: { outputs: ['ok'], errors: ['down'] } } }) },
  }),
  properties: [
    eventually(
      'loads',
      each(loader(false), (s) => s.matches('loaded')),
    ),
  ],
});
