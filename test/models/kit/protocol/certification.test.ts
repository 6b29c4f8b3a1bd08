import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Stamp, stableCut } from '../../../../models/kit/protocol/certification.ts';
import { covers, includes, join, meet, type Vector, zero } from '../../../../models/kit/protocol/vector.ts';

const slot = fc.nat(2);

/** Each pair is an op by its first replica, made after a sync from its second. */
function historyOf(pairs: [number, number][]) {
  const vectors = zero(3).map(() => zero(3));
  const ops = pairs.map(([author, source]): Stamp => {
    const past = join(vectors[author], vectors[source]);
    vectors[author] = past.with(author, past[author] + 1);
    return { author, seq: past[author] + 1, past };
  });
  return { ops, cut: vectors.reduce(meet) };
}

const below = ([first, ...rest]: Vector): Vector[] =>
  first === undefined ? [[]] : zero(first + 1).flatMap((_, seq) => below(rest).map((tail) => [seq, ...tail]));

test('the stable cut is the largest that every op outside it has seen', () => {
  const outcomes = new Set<string>();
  const property = fc.property(fc.array(fc.tuple(slot, slot), { maxLength: 25, size: 'max' }), (pairs) => {
    const { ops, cut } = historyOf(pairs);
    const largest = below(cut)
      .filter((part) => ops.every((op) => includes(part, op) || covers(op.past, part)))
      .reduce(join);
    const declared = ops.filter((op) => !includes(cut, op));
    const held = ops.filter((op) => includes(cut, op));
    expect(stableCut({ type: 'certificate', epoch: 1, cut, declared }, held)).toEqual(largest);
    outcomes.add(`steps back: ${!covers(largest, cut)}, settles: ${largest.some(Boolean)}`);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
  expect(outcomes.size).toBe(4);
});
