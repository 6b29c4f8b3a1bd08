import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Values } from '../../../sim/kernel/values.ts';

const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(0, -0, 1, '1', '', 0.5, Number.NaN, null, undefined, true),
    fc.array(tie('value'), { maxLength: 2 }),
    fc.dictionary(fc.constantFrom('a', 'b', '0'), tie('value'), { maxKeys: 2, noNullPrototype: true }),
  ),
}));

test('values are one object exactly if they are deeply equal', () => {
  const values = new Values();
  const agrees = fc.property(value, value, (a, b) => {
    const [first, second] = [values.intern([a], 'a'), values.intern([b], 'b')];
    expect(first === second).toBe(isDeepStrictEqual(a, b));
    expect(isDeepStrictEqual(first, [a])).toBe(true);
    expect(values.intern(structuredClone([a]), 'a')).toBe(first);
  });
  fc.assert(agrees, { seed: 1, numRuns: 3000 });
});

test("another table's value is copied, and a cycle is refused", () => {
  const [mine, theirs] = [new Values(), new Values()];
  mine.intern({ first: 1 }, 'a');
  expect(mine.intern(theirs.intern({ other: 2 }, 'b'), 'b')).toBe(mine.intern({ other: 2 }, 'b'));
  const cycle = {};
  cycle.self = cycle;
  expect(() => mine.intern(cycle, 'It')).toThrow(/It cannot be keyed.*cycle/);
});
