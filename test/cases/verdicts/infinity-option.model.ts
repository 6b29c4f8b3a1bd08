// check => 1
// check --set pair=nan => 1
// check --set pair=zero => 1
// check --set pair=undefined => 1
// Right verdict: violated, exit 1, with a scenario that replays. The model is pure.
import { actor, always, defineModel, each, z } from 'weft-testbed';
import { setup } from 'xstate';

const PAIRS = {
  infinity: [{ ttl: null }, { ttl: Infinity }],
  nan: [{ ttl: null }, { ttl: NaN }],
  zero: [{ ttl: 0 }, { ttl: -0 }],
  undefined: [{}, { ttl: undefined }],
};
const lease = setup({}).createMachine({
  initial: 'free',
  states: {
    free: {
      on: {
        take: [
          { guard: ({ event }) => 'ttl' in event && event.ttl !== null && !Object.is(event.ttl, 0), target: 'stuck' },
          { target: 'held' },
        ],
      },
    },
    held: {},
    stuck: {},
  },
});

export default defineModel({
  name: 'infinity-option',
  params: z.object({ pair: z.enum(['infinity', 'nan', 'zero', 'undefined']).default('infinity') }),
  system: ({ pair }) => ({ actors: { lease: actor(lease, { choices: { take: { options: () => PAIRS[pair] } } }) } }),
  properties: [
    always(
      'expires',
      each(lease, (s) => !s.matches('stuck')),
    ),
  ],
});
