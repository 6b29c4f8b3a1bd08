// check => 0
// Only the spent budget stops this machine. That is the edge of the scope, and no deadlock.
import { actor, defineModel } from 'weft-testbed';
import { createMachine } from 'xstate';

const booking = createMachine({
  initial: 'oneWay',
  states: {
    oneWay: { on: { toggle: 'return' } },
    return: { on: { toggle: 'oneWay', book: 'booked' } },
    booked: { type: 'final' },
  },
});

export default defineModel({
  name: 'spent-budget',
  system: () => ({
    actors: { booking: actor(booking, { choices: { toggle: { budget: 'toggles' }, book: {} } }) },
    budgets: { toggles: 2 },
  }),
  properties: [],
});
