// check --no-probe => 2
// Right verdict: a refusal. The reader can look after the sweeper has deleted the file.
import { actor, always, defineModel, each } from 'weft-testbed';
import { assign, setup } from 'xstate';

const disk = { file: true };
const reader = setup({}).createMachine({
  initial: 'idle',
  states: {
    idle: { on: { read: [{ guard: () => disk.file, target: 'served' }, { target: 'missing' }] } },
    served: {},
    missing: {},
  },
});
const sweeper = setup({}).createMachine({
  initial: 'idle',
  states: {
    idle: {
      on: {
        sweep: {
          target: 'swept',
          actions: assign(() => {
            disk.file = false;
            return {};
          }),
        },
      },
    },
    swept: {},
  },
});

export default defineModel({
  name: 'shared-variable',
  system: () => ({
    actors: { reader: actor(reader, { choices: { read: {} } }), sweeper: actor(sweeper, { choices: { sweep: {} } }) },
  }),
  properties: [
    always(
      'found',
      each(reader, (s) => !s.matches('missing')),
    ),
  ],
});
