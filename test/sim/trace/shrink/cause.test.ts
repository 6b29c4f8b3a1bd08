import { expect, test } from 'vitest';
import { assign, setup } from 'xstate';
import { actor, always, defineModel, each, shrink } from '../../../../sim/api.ts';

const counter = setup({}).createMachine({
  context: { count: 0, stopped: false },
  on: {
    add: { actions: assign({ count: ({ context }) => context.count + 1 }) },
    stop: { actions: assign({ stopped: true }) },
  },
});

test.each([
  [undefined, 1],
  [(explanation) => explanation, 4],
])('with the cause %s, a run shrinks to %i steps', async (cause, length) => {
  const runs = ({ context }) => !context.stopped || (context.count >= 3 ? 'panic' : 'refusal');
  const model = defineModel({
    name: 'counter',
    system: () => ({ actors: { c: actor(counter, { choices: { add: {}, stop: {} } }) } }),
    properties: [always('runs', each(counter, runs), { cause })],
  });
  const steps = [...new Array(9).fill('add'), 'stop'].map((kind) => ({ actor: 'c', do: kind }));
  expect((await shrink(model, { model: 'counter', steps })).steps).toHaveLength(length);
});
