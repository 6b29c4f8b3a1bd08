// check => 1|2
// Inline actions share the name "actions", so ignoring the harmless one hides the other too.
import { actor, always, defineModel, each } from 'weft-testbed';
import { createMachine } from 'xstate';

const store = createMachine({
  initial: 'whole',
  on: { log: { actions: () => {} }, wipe: { actions: ({ self }) => self.send({ type: 'wiped' }) }, wiped: '.empty' },
  states: { whole: {}, empty: {} },
});

export default defineModel({
  name: 'ignored-namesake',
  system: () => ({ actors: { store: actor(store, { choices: { log: {}, wipe: {} }, ignoreActions: ['actions'] }) } }),
  properties: [
    always(
      'whole',
      each(store, (s) => s.matches('whole')),
    ),
  ],
});
