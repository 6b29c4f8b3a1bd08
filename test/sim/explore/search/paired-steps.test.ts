import { expect, test } from 'vitest';
import { createMachine, emit } from 'xstate';
import { actor, call, send } from '../../../../sim/index.ts';
import { naiveSearch } from '../../../oracle/naive.ts';
import { checked, configured } from '../../helpers.ts';

const chart = (states) => createMachine({ initial: Object.keys(states)[0], states });

test('a call is not remembered where the callee goes on to a third actor', async () => {
  const client = chart({
    idle: { on: { go: { target: 'sent', actions: emit(call('relay', { type: 'ask' })) } } },
    sent: {},
  });
  const relay = chart({
    quiet: { on: { ask: 'asked', wake: 'loud' } },
    loud: { on: { ask: { target: 'told', actions: emit(send('listener', { type: 'news' })) } } },
    asked: {},
    told: {},
  });
  const listener = chart({
    early: { on: { wait: 'late', news: 'first' } },
    late: { on: { news: 'second' } },
    first: {},
    second: {},
  });
  const spec = {
    actors: {
      client: actor(client, { choices: { go: {} } }),
      relay: actor(relay, { choices: { wake: {} } }),
      listener: actor(listener, { choices: { wait: {} } }),
    },
  };
  const { states } = await checked(spec, [], { reduction: 'none' });
  expect(states).toBe(naiveSearch(configured(spec)).nodes.length);
});
