import { describe, expect, test } from 'vitest';
import { directory } from '../../../models/snapshots/directory/machine.ts';
import { processesOf } from '../../../models/snapshots/process/machine.ts';
import snapshots from '../../../models/snapshots/snapshots.model.ts';
import model from '../../../models/workspace/workspace.model.ts';
import { check } from '../../../sim/check/check.ts';
import { simulate } from '../../../sim/check/simulate.ts';
import { configure } from '../../../sim/model/configure.ts';

const search = (params, only = undefined) =>
  check(configure(model, { preset: 'small', params, only }), { probe: false, shrink: false });

const witnessed = (report) =>
  report.properties.filter(({ kind, verdict }) => kind === 'sometimes' && verdict === 'holds').map(({ name }) => name);

const WITNESSES = ['boots-from-compacted-snapshot', 'boots-by-full-replay', 'race-deletes-a-snapshot'];

test('a small scope holds through the races, with a boot from a compacted snapshot', async () => {
  const report = await search({ rotations: 0 });
  expect(report.verdict).toBe('holds');
  expect(witnessed(report)).toEqual(WITNESSES);
});

test.each([
  {},
  { selector: 'coverage', locking: 'directory' },
  { selector: 'coverage', coverageBoot: 'survey' },
  { sweeps: 0, faultBudget: 2 },
])('a boot gives back the state of the crash, with %j', async (params) => {
  expect((await search({ replicas: 1, ...params }, ['boot-restores-state'])).verdict).toBe('holds');
});

test('random runs of three devices, with every fault, find nothing', async () => {
  const params = { faults: ['crash', 'duplicate', 'drop', 'partition'] };
  const report = await simulate(configure(model, { preset: 'wide', params }), { runs: 30, seed: 1 });
  expect(report.counterexample).toBeUndefined();
  expect(witnessed(report)).toContain('boots-by-full-replay');
});

describe('flaws', () => {
  test.each([
    ['clock-from-document', 'ids-unique'],
    ['truncate-log', 'no-op-lost'],
  ])('simulation finds that %s breaks %s', async (flaw, property) => {
    const configuration = configure(model, { params: { flaws: [flaw] }, only: [property] });
    expect((await simulate(configuration, { runs: 500, seed: 1, shrink: false })).verdict).toBe('violated');
  });

  test('a truncated log loses ops only to a race, which the lock closes', async () => {
    const params = { replicas: 1, cuts: 0, rotations: 0, flaws: ['truncate-log'] };
    expect((await search(params, ['no-op-lost'])).verdict).toBe('violated');
    expect((await search({ ...params, locking: 'directory' }, ['no-op-lost'])).verdict).toBe('holds');
  });

  test('a boot knows of its report only from the log', async () => {
    const params = { replicas: 1, snapshots: 0, sweeps: 0, rotations: 0 };
    expect((await search(params, ['boot-restores-state'])).verdict).toBe('holds');
    expect((await search({ ...params, flaws: ['unlogged-report'] }, ['boot-restores-state'])).verdict).toBe('violated');
  });

  test('a clock from the document is safe until a cut drops a record', async () => {
    const params = { replicas: 1, text: 'ab', inserts: 1, snapshots: 0, sweeps: 0, flaws: ['clock-from-document'] };
    expect((await search({ ...params, cuts: 0 }, ['ids-unique'])).verdict).toBe('holds');
    expect((await search(params, ['ids-unique'])).verdict).toBe('violated');
    expect((await search(params, ['boot-restores-state'])).verdict).toBe('violated');
  });
});

test('a device runs the machines of the snapshots model', () => {
  const { actors } = model.system(configure(model).params);
  expect(actors['A-disk'].machine).toBe(directory);
  const { boot, sweep } = processesOf(configure(snapshots).params);
  expect(actors['A-boot'].machine.config).toBe(boot.config);
  expect(actors['A-sweeper'].machine.config).toBe(sweep.config);
});
