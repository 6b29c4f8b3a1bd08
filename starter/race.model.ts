import { actor, always, defineModel, each, send, sometimes, z } from 'weft-testbed';
import { emit, setup } from 'xstate';

// The writer asks whether the store has a blob, and uploads it only if it is missing.
const writer = setup({
  types: { events: {} as { type: 'save' | 'found' | 'missing' } },
  actions: {
    ask: emit(send('store', { type: 'ask' })),
    link: emit(send('store', { type: 'link' })),
    upload: emit(send('store', { type: 'upload' })),
  },
}).createMachine({
  id: 'writer',
  initial: 'idle',
  states: {
    idle: { on: { save: { target: 'asking', actions: 'ask' } } },
    asking: { on: { found: { target: 'saved', actions: 'link' }, missing: { target: 'saved', actions: 'upload' } } },
    saved: { type: 'final' },
  },
});

// The store may sweep a blob that nothing links to. That is a race, and `npx weft check race.model.ts` finds it.
const store = setup({
  types: { events: {} as { type: 'ask' | 'link' | 'upload' | 'sweep' } },
  actions: { found: emit(send('writer', { type: 'found' })), missing: emit(send('writer', { type: 'missing' })) },
}).createMachine({
  id: 'store',
  initial: 'unused',
  states: {
    unused: { on: { ask: { actions: 'found' }, link: 'linked', sweep: 'swept' } },
    swept: { on: { ask: { actions: 'missing' }, link: 'dangling', upload: 'linked' } },
    linked: {},
    dangling: {},
  },
});

const intact = each(store, (state) => !state.matches('dangling') || 'The link points at a blob that was swept.');
const linked = each(store, (state) => state.matches('linked'));

export default defineModel({
  name: 'race',
  params: z.object({ gc: z.boolean().default(true).describe('Whether the store sweeps.') }),
  system: ({ gc }) => ({
    actors: {
      writer: actor(writer, { choices: { save: {} } }),
      store: actor(store, { choices: gc ? { sweep: { role: 'optional' } } : {} }),
    },
  }),
  properties: [always('no-dangling-link', intact), sometimes('blob-linked', linked)],
});
