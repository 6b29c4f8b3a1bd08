import { emit, setup } from 'xstate';
import { send } from '../../sim/index.ts';

export const COORDINATOR = 'C';

export const manager = setup({
  types: {
    context: {} as { id: string },
    input: {} as { id: string },
    events: {} as { type: 'prepare' } | { type: 'giveUp' } | { type: 'Commit' } | { type: 'Abort' },
  },
  actions: { vote: emit(({ context }) => send(COORDINATOR, { type: 'Prepared', manager: context.id })) },
}).createMachine({
  id: 'manager',
  context: ({ input }) => input,
  initial: 'working',
  states: {
    working: { on: { prepare: { target: 'prepared', actions: 'vote' }, giveUp: 'aborted' } },
    prepared: { tags: 'waiting' },
    committed: { tags: 'decided' },
    aborted: { tags: 'decided' },
  },
  on: { Commit: '.committed', Abort: '.aborted' },
});
