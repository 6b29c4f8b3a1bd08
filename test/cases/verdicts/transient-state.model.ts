// check => 1|2|3
// Right verdict: violated, or a refusal: the property names a state that no property can ever see.
import { actor, always, defineModel, each } from 'weft-testbed';
import { setup } from 'xstate';

const store = setup({}).createMachine({
  initial: 'ok',
  states: { ok: { on: { write: 'corrupt' } }, corrupt: { always: 'restarted' }, restarted: {} },
});

export default defineModel({
  name: 'transient-state',
  system: () => ({ actors: { store: actor(store, { choices: { write: {} } }) } }),
  properties: [
    always(
      'never-corrupt',
      each(store, (s) => !s.matches('corrupt')),
    ),
  ],
});
