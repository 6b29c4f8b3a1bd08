// check => 1|2
// A running actor reaches "watched". onSnapshot is neither run nor refused.
import { actor, always, defineModel, each } from 'weft-testbed';
import { fromPromise, setup } from 'xstate';

const job = setup({ actors: { work: fromPromise(async () => 1) } }).createMachine({
  initial: 'working',
  states: { working: { invoke: { src: 'work', onSnapshot: 'watched', onDone: 'done' } }, watched: {}, done: {} },
});

export default defineModel({
  name: 'on-snapshot',
  system: () => ({ actors: { job: actor(job, { invokes: { work: { outputs: [1] } } }) } }),
  properties: [
    always(
      'unwatched',
      each(job, (s) => !s.matches('watched')),
    ),
  ],
});
