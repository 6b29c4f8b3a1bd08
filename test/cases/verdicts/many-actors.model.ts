// check --set n=100 --set symmetric=true --set whole=true --no-probe --max-time 10 => 0|3
// Right verdict: holds (n + 1 states under symmetry), or inconclusive within the bounds.
import { actor, always, defineModel, each, z } from 'weft-testbed';
import { setup } from 'xstate';

const node = setup({}).createMachine({ initial: 'off', states: { off: { on: { start: 'on' } }, on: {}, bad: {} } });

export default defineModel({
  name: 'many-actors',
  params: z.object({
    n: z.int().default(50),
    symmetric: z.boolean().default(false),
    whole: z.boolean().default(false),
  }),
  system: ({ n, symmetric }) => {
    const ids = Array.from({ length: n }, (_, index) => `n${index}`);
    return {
      actors: Object.fromEntries(ids.map((id) => [id, actor(node, { choices: { start: {} } })])),
      symmetric: symmetric ? [ids] : [],
    };
  },
  properties: ({ whole }) => [
    always(
      'fine',
      whole ? (state) => state.all(node).every((s) => s.value !== 'bad') : each(node, (s) => s.value !== 'bad'),
    ),
  ],
});
