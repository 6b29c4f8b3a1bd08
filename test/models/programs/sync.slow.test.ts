import { expect, test } from 'vitest';
import { simulate } from '../../../sim/api.ts';
import { loadModel } from '../../../sim/node/models.ts';

async function simulated(name, params, runs) {
  const { model } = await loadModel(`models/programs/sync/${name}.model.ts`);
  return simulate(model, { params: { disconnects: 2, ...params }, runs, shrink: false });
}

// Otherwise a break in its handshake ends automerge-repo's client: scenarios/programs/sync has that run.
test.each([
  ['hocuspocus', {}],
  ['automerge', { ignoresErrors: true }],
  ['tinybase', {}],
])('two clients of %s sync, though their connections break', async (name, params) => {
  expect((await simulated(name, params, 3)).verdict).toBe('not-found');
});

test('they do not if they never connect again', async () => {
  const { properties } = await simulated('tinybase', { reconnects: false }, 100);
  expect(properties.find(({ name }) => name === 'verified')?.explanation).toContain('never gets the edit');
});
