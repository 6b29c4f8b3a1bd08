import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { loadModel } from '../../sim/node/models.ts';
import { replayFile } from '../../sim/node/replay.ts';
import { assertHolds, assertViolates, testScenarios } from '../../sim/vitest.ts';
import { folderWith, STARTER } from './cli/harness.ts';

const { model } = await loadModel(STARTER);
const [home, folder] = [process.cwd(), folderWith()];
beforeAll(() => process.chdir(folder));
afterAll(() => process.chdir(home));

test('assertions that are true pass, on a model, a path or a built-in name', async () => {
  expect((await assertHolds(model, { params: { gc: false } })).verdict).toBe('holds');
  expect((await assertViolates('../../starter/race.model.ts', 'no-dangling-link')).counterexample).toBeDefined();
  expect((await assertHolds('two-phase', { params: { managers: 3 }, reduction: 'none' })).states).toBe(288);
});

test('a failure prints the trace, saves the scenario and attaches the diagram', async ({ task }) => {
  await expect(assertHolds(model, { modelFile: STARTER })).rejects.toThrow(
    /Expected race to hold[\s\S]* 5\. [\s\S]*blob that was swept[\s\S]*Saved as weft-failures/,
  );
  expect((await replayFile(join(folder, 'weft-failures/race-no-dangling-link.json'))).ok).toBe(true);
  expect(task.annotations).toMatchObject([{ attachment: { contentType: 'image/svg+xml' } }]);
});

test('a counterexample that cannot be saved is still told', async () => {
  rmSync('weft-failures', { recursive: true, force: true });
  writeFileSync('weft-failures', '');
  await expect(assertHolds(model)).rejects.toThrow(/blob that was swept[\s\S]*It is not saved\. weft-failures/);
});

test('a search that is cut short is neither a pass nor a violation', async () => {
  const bounded = { probe: false, maxStates: 2 };
  await expect(assertHolds(model, bounded)).rejects.toThrow('the verdict is inconclusive');
  await expect(assertViolates(model, 'no-dangling-link', bounded)).rejects.toThrow('the verdict is inconclusive');
  await expect(assertViolates(model, 'no-deadlock')).rejects.toThrow('the verdict is holds');
});

describe('a folder of scenarios', () => {
  testScenarios(folderWith({ 'a.json': { model: STARTER }, 'deeper/b.json': { model: STARTER, steps: [] } }));

  test('has a test for each file', ({ task }) => {
    expect(task.suite?.tasks.map(({ name }) => name).slice(0, -1)).toEqual(['a.json', 'deeper/b.json']);
  });
});
