// check => 1|2
// Right verdict: violated (or a refusal). every() skips the holes of new Array(3), so one ack commits.
import { actor, always, defineModel, each } from 'weft-testbed';
import { assign, setup } from 'xstate';

export const leader = setup({
  types: { context: {} as { acks: boolean[] }, events: {} as { type: 'ack'; from: number } },
}).createMachine({
  context: { acks: new Array(3) },
  initial: 'collecting',
  states: {
    collecting: {
      on: {
        ack: {
          target: 'counting',
          actions: assign(({ context, event }) => {
            const acks = context.acks.slice();
            acks[event.from] = true;
            return { acks };
          }),
        },
      },
    },
    counting: { always: [{ guard: ({ context }) => context.acks.every(Boolean), target: 'committed' }, 'collecting'] },
    committed: { type: 'final' },
  },
});

export default defineModel({
  name: 'sparse-acks',
  system: () => ({
    actors: { leader: actor(leader, { choices: { ack: { options: () => [0, 1, 2].map((from) => ({ from })) } } }) },
  }),
  properties: [
    always(
      'all-acked',
      each(leader, (s) => !s.matches('committed') || s.context.acks.filter(Boolean).length === 3),
    ),
  ],
});
