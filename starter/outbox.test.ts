import { test } from 'vitest';
import { assertHolds, assertViolates } from 'weft-testbed/vitest';
import outbox from './outbox.model.js';

test('on a sound network, a note is added once', async () => {
  await assertHolds(outbox, { params: { disconnects: 0 } });
});

// Once you have fixed the bug, make this `await assertHolds(outbox)`.
test('a lost response can add a note twice', async () => {
  await assertViolates(outbox, 'verified');
});
