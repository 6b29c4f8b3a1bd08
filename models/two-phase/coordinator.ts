import { assign, emit, setup } from 'xstate';
import { send } from '../../sim/index.ts';

export const coordinator = setup({
  types: {
    // Keyed by manager, so that symmetry can rename managers without a list to sort again.
    context: {} as { prepared: Record<string, boolean> },
    events: {} as { type: 'Prepared'; manager: string } | { type: 'commit' } | { type: 'abort' },
    input: {} as { managers: string[] },
  },
  guards: { allPrepared: ({ context }) => Object.values(context.prepared).every(Boolean) },
  actions: {
    note: assign(({ context }, manager: string) => ({ prepared: { ...context.prepared, [manager]: true } })),
    announce: emit(({ context }, type: 'Commit' | 'Abort') => send(Object.keys(context.prepared), { type })),
  },
}).createMachine({
  id: 'coordinator',
  context: ({ input }) => ({ prepared: Object.fromEntries(input.managers.map((id) => [id, false])) }),
  initial: 'init',
  states: {
    init: {
      on: {
        Prepared: { actions: { type: 'note', params: ({ event }) => event.manager } },
        commit: { guard: 'allPrepared', target: 'committed' },
        abort: 'aborted',
      },
    },
    committed: { entry: { type: 'announce', params: 'Commit' } },
    aborted: { entry: { type: 'announce', params: 'Abort' } },
  },
});
