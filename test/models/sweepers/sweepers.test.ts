import { expect, it } from 'vitest';
import sweepers from '../../../models/sweepers/sweepers.model.ts';
import { check } from '../../../sim/api.ts';

it.each([
  ['first-waits', 'holds', undefined],
  ['both-yield', 'violated', 'swept'],
  ['first-barges', 'violated', 'one-at-a-time'],
])('with %s the verdict is %s', async (rule, verdict, violates) => {
  const report = await check(sweepers, { params: { rule }, only: ['one-at-a-time', 'swept', 'no-deadlock'] });
  expect([report.verdict, report.counterexample?.expect.violates]).toEqual([verdict, violates]);
});

it('livelocks in a loop in which both sweepers move', async () => {
  const { steps, loop } = (await check(sweepers, { preset: 'livelock' })).counterexample;
  expect(new Set(steps.slice(loop).map(({ actor }) => actor))).toEqual(new Set(['P', 'Q']));
});
