import { expect, test } from 'vitest';
import model from '../../../../models/marks/marks.model.ts';
import { simulate } from '../../../../sim/check/simulate.ts';
import { configure } from '../../../../sim/model/configure.ts';

const run = (preset, params, options, only = []) =>
  simulate(configure(model, { preset, params, only }), { seed: 1, shrink: false, ...options });

test.each(['barrier', 'stability'])(
  'wide finds nothing under %s, with every fault and witness',
  async (certification) => {
    const faults = ['duplicate', 'drop', 'partition', 'crash'];
    const report = await run('wide', { certification, faults, pairDrop: true }, { runs: 60 });
    expect(report.verdict).toBe('not-found');
  },
);

test.each([
  { certification: 'undeclared' },
  { certification: 'lamport-horizon' },
  { certification: 'evict' },
  { flaws: ['no-freeze'] },
  { flaws: ['no-in-flight-mark-anchors'] },
  { flaws: ['splice-levels'] },
  { flaws: ['stale-anchors'] },
])('wide breaks reads-identical with %j', async (params) => {
  expect((await run('wide', params, { runs: 2000 }, ['reads-identical'])).verdict).toBe('violated');
});

test("the note's stragglers are all newer than what is settled, so even no-freeze passes it", async () => {
  const { verdict, stats } = await run('note', { flaws: ['no-freeze'] }, { runs: 40 });
  expect(verdict).toBe('not-found');
  expect(stats.cuts).toBeLessThan(3 * 40);
  expect(stats.stragglerCuts).toBeGreaterThan(0);
  expect(stats.recordsDropped + stats.retainedForMarks).toBeLessThanOrEqual(stats.settledDead);
  expect(stats.droppedShare).toBeCloseTo(stats.recordsDropped / stats.settledDead, 3);
  expect(stats.retainedPerMarkMax).toBeGreaterThan(0);
  expect(stats.retainedPerMarkMax).toBeLessThanOrEqual(2);
});

test("the note's workload refutes re-anchoring", async () => {
  const report = await run('note', { policy: 'reanchor' }, { runs: 500 });
  expect(report.counterexample.expect.violates).toBe('reads-identical');
});
