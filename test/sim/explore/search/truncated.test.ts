import { expect, test } from 'vitest';
import { setup } from 'xstate';
import { check, defineModel, eventually } from '../../../../sim/api.ts';
import { customActor } from '../../../../sim/kernel/behaviour.ts';

const control = (truncated) => ({
  id: Number(truncated),
  value: truncated ? 'truncated' : 'counting',
  status: 'active',
  waiting: !truncated,
  truncated,
  matches: () => false,
  hasTag: () => false,
});

const counter = customActor(() => {
  let reason: string | undefined;
  return {
    code: {},
    rules: [
      {
        name: 'count',
        role: 'progress',
        possible: (local) => !local.control.truncated,
        options: () => [{}],
        eventOf: () => ({ type: 'count' }),
      },
    ],
    start: () => ({ control: control(false), context: { count: 0 }, effects: [] }),
    react({ context: { count } }) {
      if (count === 2) reason = 'It counts for ever.';
      return { control: control(count === 2), context: { count: count + 1 }, effects: [] };
    },
    whyTruncated: () => reason,
  };
});

const waiter = setup({}).createMachine({ initial: 'waiting', states: { waiting: {}, done: { type: 'final' } } });

test.each([true, false])(
  'an actor that meets its bound proves nothing and breaks nothing (probe: %s)',
  async (probe) => {
    const model = defineModel({
      name: 'truncated',
      system: () => ({ actors: { counter, waiter } }),
      properties: [eventually('ends', (state) => state.actor('waiter').status === 'done')],
    });
    const report = await check(model, { probe, only: ['ends', 'no-deadlock'] });
    expect(report).toMatchObject({ verdict: 'inconclusive', bound: 'max-steps', reason: 'It counts for ever.' });
    expect(report.properties.map(({ verdict }) => verdict)).toEqual(['inconclusive', 'inconclusive']);
  },
);
