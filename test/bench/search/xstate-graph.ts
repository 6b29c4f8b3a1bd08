import { assign, createMachine } from 'xstate';
import { getAdjacencyMap } from 'xstate/graph';

/** The state space of models/two-phase as one machine, which is what xstate/graph can walk. Returns its size. */
export function walkWithXstateGraph(managers) {
  const all = Array.from({ length: managers }, (_, index) => index);
  const set = (field, value) => assign(({ context, event }) => ({ [field]: context[field].with(event.m, value) }));
  const working = ({ context, event }) => context.managers[event.m] === 'working';
  const machine = createMachine({
    context: { managers: all.map(() => 'working'), voted: all.map(() => false), noted: all.map(() => false) },
    initial: 'init',
    states: {
      init: {
        on: {
          note: { guard: ({ context, event }) => context.voted[event.m], actions: set('noted', true) },
          commit: { guard: ({ context }) => context.noted.every(Boolean), target: 'committed' },
          abort: 'aborted',
        },
      },
      committed: { on: { adopt: { actions: set('managers', 'committed') } } },
      aborted: { on: { adopt: { actions: set('managers', 'aborted') } } },
    },
    on: {
      prepare: { guard: working, actions: [set('managers', 'prepared'), set('voted', true)] },
      giveUp: { guard: working, actions: set('managers', 'aborted') },
    },
  });
  const perManager = ['note', 'adopt', 'prepare', 'giveUp'].flatMap((type) => all.map((m) => ({ type, m })));
  const events = [{ type: 'commit' }, { type: 'abort' }, ...perManager];
  return Object.keys(getAdjacencyMap(machine, { events: (state) => events.filter((event) => state.can(event)) }))
    .length;
}
