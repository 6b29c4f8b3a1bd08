import { expect, test } from 'vitest';
import { SeededRandom } from '../../../sim/kernel/seeded-random.ts';

const firstDraws = (make) => Array.from({ length: 4000 }, (_, index) => make(index).int(0, 3));

test.each([
  ['runs', (index) => new SeededRandom(1, index)],
  ['seeds', (index) => new SeededRandom(index, 1)],
  ['seeds beyond 32 bits', (index) => new SeededRandom(index * 2 ** 32, 1)],
])('neighbouring %s start independently', (_, make) => {
  const draws = firstDraws(make);
  const pairs = Array(16).fill(0);
  for (let index = 1; index < draws.length; index++) pairs[4 * draws[index - 1] + draws[index]]++;
  expect(Math.min(...pairs)).toBeGreaterThan(190);
  expect(Math.max(...pairs)).toBeLessThan(310);
});

test('weighted follows the weights, and never picks a zero', () => {
  const random = new SeededRandom(1, 1);
  const counts = [0, 0, 0, 0];
  for (let draw = 0; draw < 4000; draw++) counts[random.weighted([0, 1, 3, 0])]++;
  expect([counts[0], counts[3]]).toEqual([0, 0]);
  expect(counts[2] / 4000).toBeCloseTo(0.75, 1);
  expect(random.weighted([0, 0])).toBe(-1);
});

test('some tries every item once before it gives up', () => {
  for (let run = 0; run < 20; run++) {
    const tried = [];
    expect(new SeededRandom(1, run).some([0, 1, 2, 3, 4], (item) => tried.push(item) < 0)).toBe(false);
    expect(tried.sort()).toEqual([0, 1, 2, 3, 4]);
  }
});

test('an empty range or list is refused', () => {
  expect(() => new SeededRandom(1, 1).int(2, 1)).toThrow('the lower first');
  expect(() => new SeededRandom(1, 1).pick([])).toThrow('empty');
});
