import { expect, test } from 'vitest';
import twoPhase from '../../../models/two-phase/two-phase.model.ts';
import { check } from '../../../sim/check/check.ts';
import { configure } from '../../../sim/model/configure.ts';

test.each([
  ['none', 3, 288],
  ['none', 5, 8832],
  ['none', 7, 296_448],
  ['none', 8, 1_745_408],
  ['symmetry', 5, 314],
  ['symmetry', 7, 920],
  ['symmetry', 8, 1461],
])('with reduction %s, %i managers have the published %i states', async (reduction, managers, states) => {
  const report = await check(configure(twoPhase, { params: { managers } }), { reduction, probe: false });
  expect(report).toMatchObject({ verdict: 'holds', states, neverFired: [] });
});

test.each([
  ['early-commit', 'consistent', 'violated'],
  ['silent-decision', 'no-deadlock', 'violated'],
  ['silent-decision', 'decided', 'violated'],
  ['silent-decision', 'all-commit', 'inconclusive'],
  ['none', 'decided', 'holds'],
])('with flaw %s, %s is %s', async (flaw, property, verdict) => {
  expect((await check(configure(twoPhase, { params: { flaw }, only: [property] }))).verdict).toBe(verdict);
});
