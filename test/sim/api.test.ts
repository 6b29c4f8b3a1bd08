import { join } from 'node:path';
import { build } from 'esbuild';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as api from '../../sim/api.ts';
import * as writing from '../../sim/index.ts';
import { loadModel } from '../../sim/node/models.ts';
import { PACKAGE_ROOT } from '../../sim/node/package.ts';
import { STARTER } from './cli/harness.ts';

const { model } = await loadModel(STARTER);

test('the API is what writes a model, and six functions that run one', () => {
  const added = Object.keys(api).filter((name) => !(name in writing));
  expect(added.sort()).toEqual(['check', 'replay', 'schedules', 'shrink', 'simulate', 'start']);
});

test('it needs nothing of Node', async () => {
  const entryPoints = [join(PACKAGE_ROOT, 'sim/api.ts')];
  const { errors } = await build({ entryPoints, bundle: true, write: false, format: 'esm', platform: 'browser' });
  expect(errors).toEqual([]);
});

test('check takes parameters and bounds', async () => {
  expect((await api.check(model, { params: { gc: false } })).verdict).toBe('holds');
  expect(await api.check(model, { probe: false, maxStates: 2 })).toMatchObject({ bound: 'max-states' });
  await expect(api.check(model, { only: ['no-dangling'] })).rejects.toThrow('Did you mean "no-dangling-link"?');
});

test('what simulate finds shrinks and replays', async () => {
  const { counterexample } = await api.simulate(model, { shrink: false });
  const result = await api.replay(model, await api.shrink(model, counterexample));
  expect(result).toEqual({ ok: true, violated: ['no-dangling-link'], final: expect.any(Object) });
  await expect(api.replay(model, { model: 'race', step: [] })).rejects.toThrow('Did you mean "steps"?');
});

test("schedules work in a user's own fast-check property", async () => {
  const property = fc.asyncProperty(
    await api.schedules(model),
    async (scenario) => (await api.replay(model, scenario)).ok,
  );
  const { counterexample } = await fc.check(property, { seed: 1, numRuns: 500 });
  expect(counterexample?.[0].steps).toHaveLength(5);
});
