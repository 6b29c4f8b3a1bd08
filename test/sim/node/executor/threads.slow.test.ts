import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { runsOn } from '../../../../sim/check/runs.ts';
import { simulate, simulateOn } from '../../../../sim/check/simulate.ts';
import { checkModel } from '../../../../sim/cli/jobs/spread.ts';
import { configure } from '../../../../sim/model/configure.ts';
import { executorOver } from '../../../../sim/node/executor/executor.ts';
import { Pool } from '../../../../sim/node/executor/pool.ts';
import { Fingerprint } from '../../../../sim/node/fingerprint/fingerprint.ts';
import { TINY } from '../../check/parts/helpers.ts';
import picks from '../../check/parts/picks.model.ts';
import { timeless, treePath, treeWith } from '../../explore/random/helpers.ts';

function onThreads(configuration, options, headStartMs = 0) {
  const pool = new Pool({ path: treePath, params: configuration.params }, 2);
  const maker = runsOn(executorOver(pool, new Fingerprint(treePath), true), { ahead: 8, leastRuns: 1, headStartMs });
  return simulateOn(maker, configuration, options).finally(() => pool.close());
}

test.each([true, false])('threads give the report of one thread, with keepGoing %s', async (keepGoing) => {
  const configuration = treeWith({ tooDeep: 6, order: 'unordered' });
  const options = { runs: 300, keepGoing };
  const serial = await simulate(configuration, options);
  expect(serial.failedRun).toBeGreaterThan(8);
  expect(timeless(await onThreads(configuration, options))).toEqual(timeless(serial));
});

test('an exception on another thread comes with its steps', async () => {
  const configuration = treeWith({ throwAt: 6 });
  const { message, steps } = await simulate(configuration).catch((error) => error);
  await expect(onThreads(configuration, {})).rejects.toMatchObject({ name: 'ModelError', message, steps });
});

test('an interrupt ends the threads, and reports the runs up to some number', async () => {
  const controller = new AbortController();
  const onProgress = ({ runs }) => runs > 20 && controller.abort();
  const partial = await onThreads(treeWith(), { runs: 1e9, signal: controller.signal, onProgress });
  expect(partial.bound).toBe('interrupt');
  expect(partial.stats).toEqual((await simulate(treeWith(), { runs: partial.runs })).stats);
});

test('runs made before the threads start are not made again', async () => {
  const report = await onThreads(treeWith(), { runs: 200 }, 5);
  expect(timeless(report)).toEqual(timeless(await simulate(treeWith(), { runs: 200 })));
});

test('two threads give the report of a check that one gives, through a violation and beyond it', async () => {
  const path = fileURLToPath(new URL('../../check/parts/picks.model.ts', import.meta.url));
  const configuration = configure(picks, { params: { bad: [4, 1] } });
  const options = { probe: false, keepGoing: true, parts: 'auto', sizes: TINY };
  const [one, two] = [1, 2].map((workers) => () => checkModel(path, configuration, { ...options, workers }));
  const report = timeless(await one());
  expect(report.properties.map(({ verdict }) => verdict)).toEqual(['violated', 'holds', 'holds']);
  expect(report.parts).toBeGreaterThan(1);
  expect(timeless(await two())).toEqual(report);
});
