import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { MEMBERSHIP_FLAWS } from '../../../../models/kit/membership/rules.ts';
import marks from '../../../../models/marks/marks.model.ts';
import { check, replay, simulate } from '../../../../sim/api.ts';
import { deliver, play, sentences } from '../../marks/schedule.ts';

const scenarioOf = (name) => JSON.parse(readFileSync(`scenarios/marks/${name}.json`, 'utf8'));
const search = (params, only = undefined) =>
  check(marks, { preset: 'away', params, only, probe: false, shrink: false });
const LIVENESS = ['garbage-eventually-collected', 'cuts-complete', 'eventually-converges'];

test.each([{}, { replicas: 2, inserts: 1 }, { replicas: 1, joins: 1 }, { replicas: 2, faults: ['duplicate'] }])(
  'the protocol holds, with every witness, at %j',
  async (params) => {
    expect((await search(params)).verdict).toBe('holds');
  },
);

test('garbage is collected although a replica never returns, but only behind a fence', async () => {
  expect((await search({ replicas: 2, leaves: 2 }, LIVENESS)).verdict).toBe('holds');
  expect((await search({ replicas: 1, joins: 1 }, LIVENESS)).verdict).toBe('holds');
  for (const property of LIVENESS.slice(0, 2)) {
    expect((await search({ replicas: 2, flaws: ['never-fence'] }, [property])).verdict).toBe('violated');
  }
});

test('a newcomer is owed a welcome only while a member is present, and one that is being fenced off is none', async () => {
  const params = { replicas: 2, joins: 1, leaves: 2, text: '', inserts: 0, deletes: 0, marks: 0 };
  const step = (actor, action) => ({ actor, do: action });
  const steps = [
    ...[step('C', 'join'), step('certifier', 'propose'), step('B', 'leave')],
    ...[deliver('A', 'certifier', 'proposal 1'), step('A', 'leave'), deliver('certifier', 'A', 'report 1')],
    ...[step('B', 'return'), step('certifier', 'fence'), deliver('B', 'certifier', 'proposal 1')],
    ...[deliver('certifier', 'B', 'report 1'), deliver('certifier', 'C', 'application 1')],
  ];
  const stuck = { model: 'marks', params, steps, loop: steps.length, judge: ['eventually-converges'] };
  expect((await replay(marks, stuck)).violated).toEqual([]);
  const { properties } = await search({ ...params, leaves: 1, flaws: ['never-fence'] }, ['eventually-converges']);
  expect(properties[0].explanation).toBe('C has not been let in.');
});

test('random runs with every fault find nothing', async () => {
  const params = { faults: ['duplicate', 'drop', 'partition', 'crash'] };
  const { counterexample, properties } = await simulate(marks, { preset: 'churn', params, runs: 25, seed: 1 });
  expect(counterexample).toBeUndefined();
  expect(properties.find(({ name }) => name === 'replica-rejoined').runs).toBeGreaterThan(0);
});

test.each(MEMBERSHIP_FLAWS)('the scenario of %s needs that flaw', async (flaw) => {
  const scenario = scenarioOf(flaw);
  expect((await replay(marks, scenario)).violated).toContain(scenario.expect.violates);
  expect((await replay(marks, { ...scenario, params: { ...scenario.params, flaws: [] } })).violated).toEqual([]);
});

test('an absence is told step by step', () => {
  const { params, steps } = scenarioOf('fenced-and-back');
  expect(sentences(play(params, steps)).slice(6, 17)).toEqual([
    'The certifier gives up on B and proposes cut 2 without B',
    'A reports for cut 2 that it has ops up to A1',
    "The certifier receives A's report and certifies cut 2",
    'A compacts at cut 2: drops b',
    'B returns, and sends what it did while away',
    "A refuses B's insert of n, which is fenced off",
    "B learns that it is fenced off, hands B's insert of n back to its user, and applies to rejoin",
    "The certifier receives B's application and proposes cut 3 to admit B",
    'A reports for cut 3 that it has ops up to A1, and sends a snapshot',
    "The certifier receives A's report and certifies cut 3",
    'B is let in, and has ops up to A1',
  ]);
});
