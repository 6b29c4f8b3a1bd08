import { test } from 'vitest';
import { assertHolds, assertViolates } from 'weft-testbed/vitest';
import race from './race.model.js';

test('without GC, no link dangles', async () => {
  await assertHolds(race, { params: { gc: false } });
});

// Once you have fixed the race, make this `await assertHolds(race)`.
test('a sweep can leave a link dangling', async () => {
  await assertViolates(race, 'no-dangling-link');
});
