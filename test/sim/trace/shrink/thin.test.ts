import { expect, test } from 'vitest';
import { simulate } from '../../../../sim/check/simulate.ts';
import { always } from '../../../../sim/index.ts';
import { configure } from '../../../../sim/model/configure.ts';
import { JudgeCache } from '../../../../sim/trace/judge-cache.ts';
import { play } from '../../../../sim/trace/play.ts';
import { Effort } from '../../../../sim/trace/shrink/effort.ts';
import { thin } from '../../../../sim/trace/shrink/thin.ts';
import { counting, countOf, treeWith } from '../../explore/random/helpers.ts';

/** Replays the whole run for every step that it tries to remove. */
function thinNaively(judge, whole) {
  let steps = whole;
  for (let length = Infinity; steps.length < length; ) {
    ({ length } = steps);
    for (let index = length - 1; index >= 0; index--) {
      const fewer = steps.toSpliced(index, 1);
      const [violation] = play(judge, fewer, undefined).violations;
      if (violation) steps = fewer.slice(0, violation.walk.length);
    }
  }
  return steps;
}

const lead = (state) => countOf(state, 'up') - countOf(state, 'down');
const walk = counting({ up: {}, down: {}, idle: {} }, { properties: [always('low', (state) => lead(state) < 6)] });

test.each([
  ['a walk', configure(walk, { only: ['low'] })],
  ['a tree over fifo', treeWith({ adds: 20, tooDeep: 4, faults: 'mended' }, ['shallow'])],
  ['a tree, unordered', treeWith({ adds: 20, tooDeep: 4, order: 'unordered' }, ['shallow'])],
])('thins %s as replaying it whole would', async (_, configuration) => {
  let removed = 0;
  for (let seed = 1; seed <= 8; seed++) {
    const { steps } = (await simulate(configuration, { seed, shrink: false })).counterexample;
    const judge = new JudgeCache(configuration).forRun();
    const thinned = [...thin(judge, steps, new Effort(), () => true)].at(-1)();
    expect(thinned).toEqual(thinNaively(judge, steps));
    removed += steps.length - thinned.length;
  }
  expect(removed).toBeGreaterThan(0);
});

test('tries that meet share their work', () => {
  const model = counting({ up: {} }, { properties: [always('low', (state) => lead(state) < 1000)] });
  const effort = new Effort();
  const steps = Array(1000).fill({ actor: 'T', do: 'up' });
  expect(
    [...thin(new JudgeCache(configure(model, { only: ['low'] })).forRun(), steps, effort, () => true)].at(-1)(),
  ).toEqual(steps);
  expect(effort.spent).toBeLessThan(5 * steps.length);
});
