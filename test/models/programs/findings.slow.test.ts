import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { check } from '../../../sim/api.ts';
import { loadModel } from '../../../sim/node/models.ts';
import { readScenario } from '../../../sim/node/scenarios.ts';

test.each(readdirSync('scenarios/programs').filter((name) => name.endsWith('.json')))(
  'search finds %s, and nothing shorter',
  async (file) => {
    const { scenario, loaded } = await readScenario(`scenarios/programs/${file}`);
    const { counterexample } = await check(loaded.model, { params: scenario.params, probe: false });
    expect(counterexample.expect.violates).toBe(scenario.expect.violates);
    expect(counterexample.steps).toHaveLength(scenario.steps.length);
  },
);

test.each([
  ['stale-lock/stale-lock', { stale: false }],
  ['loki/dirty-flag', { version: '1.5.2' }],
  ['automerge-repo/failed-write', { ioErrors: 0 }],
  ['automerge-repo/torn-chunk', { kills: 1, claim: 'document-loads' }],
  ['automerge-repo/load-race', { loader: 'repaired', kills: 1 }],
  ['automerge-repo/load-race', { loader: 'repaired', writers: 2, kills: 1, adapter: 'store', large: true }],
  ['atomic-writers/atomic-writers', { library: 'steno', kills: 1 }],
  ['atomic-writers/atomic-writers', { library: 'write-file-atomic', kills: 1 }],
  ['atomic-writers/atomic-writers', { library: 'write-file-atomic', powerLosses: 1, durable: false }],
  ['outl/outl', { guarantee: 'keeps-a-usable-snapshot' }],
])('%s holds with %j', async (name, params) => {
  const { model } = await loadModel(`models/programs/${name}.model.ts`);
  expect((await check(model, { params, probe: false })).verdict).toBe('holds');
});
