// check => 2
// A child names a guard that nothing provides. Its failure would go to onError, and the way to "bad" would not be searched.
import { always, defineModel, each } from 'weft-testbed';
import { createMachine, setup } from 'xstate';

const child = createMachine({
  initial: 'checking',
  states: { checking: { after: { 5: { target: 'done', guard: 'isReady' } } }, done: { type: 'final' } },
});
const parent = setup({ actors: { child } }).createMachine({
  initial: 'waiting',
  states: { waiting: { invoke: { src: 'child', onDone: 'bad', onError: 'safe' } }, bad: {}, safe: {} },
});

export default defineModel({
  name: 'child-lacks-guard',
  system: () => ({ actors: { parent } }),
  properties: [
    always(
      'ok',
      each(parent, (state) => !state.matches('bad')),
    ),
  ],
});
