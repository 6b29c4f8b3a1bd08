import { expect, test } from 'vitest';
import { Limits } from '../../../../../sim/explore/search/space/limits.ts';

test('only the search is told to start again, and not a timer that enforces its limits', async () => {
  const limits = new Limits({});
  limits.review = () => {
    throw new Error('start again');
  };
  expect(() => limits.enforce()).not.toThrow();
  await expect(limits.rest()).rejects.toThrow('start again');
});
