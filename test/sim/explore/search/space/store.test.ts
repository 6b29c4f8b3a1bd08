import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Store } from '../../../../../sim/explore/search/space/store.ts';

test('the store is a set in order of arrival, through any widening and growth', () => {
  const agrees = fc.property(fc.array(fc.integer({ min: 0, max: 30 }), { minLength: 2, maxLength: 9 }), (bits) => {
    const greatest = new Int32Array(bits.length);
    const store = new Store(() => greatest);
    const expected = new Map();
    const draws = fc.sample(fc.noBias(fc.nat()), { seed: bits.length, numRuns: 997 });
    for (let count = 0; count < 6000; count++) {
      // Starts away from zero, so that the all-zero state is new when it comes, and widens as it goes.
      const draw = (slot) => draws[(count * (slot + 1)) % 997] % Math.min(2 ** bits[slot], 1 + count ** 2);
      const state = greatest.map((_, slot) => (count === 0 ? 1 : draw(slot)));
      for (const [slot, value] of state.entries()) greatest[slot] = Math.max(greatest[slot], value);
      store.offer(state);
      expected.set(state.join(), state);
    }
    store.flush();
    const read = new Int32Array(bits.length);
    const stored = [...expected.values()].map((state, index) => {
      store.read(index, read);
      return store.indexOf(state) === index && read.join();
    });
    expect([store.size, stored]).toEqual([expected.size, [...expected.keys()]]);
  });
  fc.assert(agrees, { seed: 1, numRuns: 25 });
});
