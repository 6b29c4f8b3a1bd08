// check --max-time 2 => 2|3
// Right verdict: exit 2 or 3 soon after the limit, and no process left behind.
import { actor, call, defineModel, z } from 'weft-testbed';
import { assign, emit, setup } from 'xstate';

const node = setup({}).createMachine({
  initial: 'idle',
  states: {
    idle: {
      on: {
        assign: {
          actions: assign(() => {
            for (;;);
          }),
        },
        always: 'a',
        call: { actions: emit(call('node', { type: 'call' })) },
      },
    },
    a: { always: 'b' },
    b: { always: 'a' },
  },
});

export default defineModel({
  name: 'stuck',
  params: z.object({ where: z.enum(['assign', 'always', 'call']).default('assign') }),
  system: ({ where }) => ({ actors: { node: actor(node, { choices: { [where]: {} } }) } }),
  properties: [],
});
