// check => 1
// Right verdict: violated, exit 1.
import { always, defineModel, each, z } from 'weft-testbed';
import { setup } from 'xstate';

const node = setup({}).createMachine({});

export default defineModel({
  name: 'transformed-param',
  params: z.object({
    ids: z
      .string()
      .default('a,b')
      .transform((text) => text.split(',')),
  }),
  system: ({ ids }) => ({ actors: Object.fromEntries(ids.map((id) => [id, node])) }),
  properties: [
    always(
      'no-b',
      each(node, (s) => s.id !== 'b'),
    ),
  ],
});
