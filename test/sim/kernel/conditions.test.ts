import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PairPredicate } from '../../../sim/kernel/conditions.ts';
import { SeededRandom } from '../../../sim/kernel/seeded-random.ts';

test('a memoised pair condition answers as asking every pair does', () => {
  const seen = new Set();
  const sizes = [fc.integer({ min: 2, max: 12 }), fc.integer({ min: 1, max: 12 }), fc.nat()];
  const agrees = fc.property(...sizes, (actors, locals, seed) => {
    const random = new SeededRandom(seed, 1);
    const slots = Array.from({ length: actors }, (_, actor) => actor * 2);
    const values = Array.from({ length: locals }, (_, local) => local);
    const member = () => [random.pick(slots), random.pick(values)];
    const clashes = new Set(Array.from({ length: locals }, () => [member(), member()].join()));
    const answer = (...pair) => !clashes.has(pair.join());
    const predicate = new PairPredicate({
      slots,
      ask: ([one, other], read) =>
        answer(one, read(one), other, read(other)) && answer(other, read(other), one, read(one)),
    });
    const states = Array.from({ length: 300 }, () =>
      Int32Array.from({ length: actors * 2 }, () => random.pick(values)),
    );
    const naive = states.map((state) =>
      slots.every((one) => slots.every((other) => one === other || answer(one, state[one], other, state[other]))),
    );
    expect(states.map((state) => predicate.test(state))).toEqual(naive);
    for (const passes of naive) seen.add(passes);
  });
  fc.assert(agrees, { seed: 1, numRuns: 100 });
  expect(seen.size).toBe(2);
});
