import { expect, test } from 'vitest';
import { createMachine, emit } from 'xstate';
import { actor, call, reply } from '../../../sim/index.ts';
import { checked } from '../helpers.ts';

test('a step that writes a slot and then writes it back changes nothing, and so is no way out of a deadlock', async () => {
  const poller = createMachine({
    initial: 'waiting',
    states: {
      waiting: { tags: 'waiting', on: { poll: 'asking' } },
      asking: { entry: emit(call('lock', { type: 'try' })), on: { taken: 'waiting' } },
    },
  });
  const lock = createMachine({ on: { try: { actions: emit(reply({ type: 'taken' })) } } });
  const { counterexample } = await checked({ actors: { poller: actor(poller, { choices: { poll: {} } }), lock } });
  expect(counterexample?.expect).toEqual({ violates: 'no-deadlock' });
});
