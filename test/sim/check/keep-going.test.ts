import { expect, test } from 'vitest';
import { assign, createMachine } from 'xstate';
import { actor, always, each, some, sometimes } from '../../../sim/index.ts';
import { checked } from '../helpers.ts';
import { verdictsOf } from './parts/helpers.ts';

function counterWith(throwsAt = -1) {
  const next = ({ context: { n } }) => {
    if (n === throwsAt) throw new Error('Beyond repair.');
    return n + 1;
  };
  const counter = createMachine({ id: 'counter', context: { n: 0 }, on: { add: { actions: assign({ n: next }) } } });
  const below = (limit) =>
    always(
      `below-${limit}`,
      each(counter, ({ context }) => context.n < limit),
    );
  return [
    { actors: { a: actor(counter, { choices: { add: { budget: 'adds' } } }) }, budgets: { adds: 6 } },
    [
      below(2),
      below(5),
      below(9),
      sometimes(
        'six',
        some(counter, ({ context }) => context.n === 6),
      ),
    ],
  ];
}

test.each([true, false])('one violation does not mask the next (probe: %s)', async (probe) => {
  expect(verdictsOf(await checked(...counterWith(), { probe }))['below-5']).toBe('inconclusive');
  const report = await checked(...counterWith(), { probe, keepGoing: true });
  expect(report.verdict).toBe('violated');
  expect(verdictsOf(report)).toEqual({
    'below-2': 'violated',
    'below-5': 'violated',
    'below-9': 'holds',
    six: 'holds',
    'no-deadlock': 'holds',
  });
  expect([report, report.properties[1]].map(({ counterexample }) => counterexample.steps.length)).toEqual([2, 5]);
});

test('a bound leaves the other properties undecided', async () => {
  const report = await checked(...counterWith(), { keepGoing: true, maxStates: 4 });
  expect(report).toMatchObject({ verdict: 'violated', bound: 'max-states' });
  expect(verdictsOf(report)).toMatchObject({ 'below-2': 'violated', 'below-9': 'inconclusive' });
});

test('so does a model that fails beyond the violation', async () => {
  const report = await checked(...counterWith(3), { keepGoing: true });
  expect(verdictsOf(report)).toMatchObject({ 'below-2': 'violated', 'below-9': 'inconclusive' });
  expect(report.notes).toEqual([expect.stringContaining('Beyond repair.')]);
});
