import { test } from 'vitest';
import { assertHolds, assertViolates } from 'weft-testbed/vitest';
import save from './save.model.js';

// This never runs. It tells `vitest related` and watch mode that these tests depend on the code.
void (() => import('./save.app.js'));

test('a kill never damages the notes', async () => {
  await assertHolds(save, { params: { kills: 1, powerLosses: 0 } });
});

// Once you have fixed the bug, make this `await assertHolds(save)`.
test('a power loss can damage the notes', async () => {
  await assertViolates(save, 'verified');
});
