import { assign, setup } from 'xstate';
import { actor, always, defineModel, each, some, sometimes, z } from '../../../../sim/index.ts';

const picker = setup({ types: { context: {} as { picked: number[]; steps: number } } }).createMachine({
  id: 'picker',
  context: { picked: [], steps: 0 },
  on: {
    pick: { actions: assign({ picked: ({ context, event }) => [...context.picked, event.n] }) },
    step: { actions: assign({ steps: ({ context }) => context.steps + 1 }) },
  },
});

/** Picks numbers and keeps them, so that the ways of picking share no state. `bad` is a list that must not be picked. */
export default defineModel({
  name: 'picks',
  params: z.object({
    numbers: z.int().default(6),
    picks: z.int().default(2),
    steps: z.int().default(8),
    bad: z.array(z.int()).default([]),
  }),
  system: ({ numbers, picks, steps }) => ({
    actors: {
      picker: actor(picker, {
        choices: {
          pick: { budget: 'picks', options: () => Array.from({ length: numbers }, (_, n) => ({ n })) },
          step: { budget: 'steps' },
        },
      }),
    },
    budgets: { picks, steps },
    byValue: true,
  }),
  properties: ({ bad, steps, numbers }) => [
    always(
      'good',
      each(picker, ({ context }) => bad.length === 0 || context.steps < steps || `${context.picked}` !== `${bad}`),
    ),
    sometimes(
      'last',
      some(picker, ({ context }) => context.picked[0] === numbers - 1),
    ),
  ],
});
