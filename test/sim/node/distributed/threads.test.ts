import { expect, test } from 'vitest';
import { simulate, simulateOn } from '../../../../sim/check/simulate.ts';
import { threads } from '../../../../sim/node/distributed/threads.ts';
import { timeless, treePath, treeWith } from '../../explore/random/helpers.ts';

const onThreads = (configuration, options) => simulateOn(threads(treePath, 2, 0), configuration, options);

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
  const report = await simulateOn(threads(treePath, 2, 5), treeWith(), { runs: 200 });
  expect(timeless(report)).toEqual(timeless(await simulate(treeWith(), { runs: 200 })));
});
