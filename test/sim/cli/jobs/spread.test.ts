import { expect, test, vi } from 'vitest';
import { simulateModel } from '../../../../sim/cli/jobs/spread.ts';
import { closedPort, treePath, treeWith } from '../../explore/random/helpers.ts';

vi.mock('bullmq', () => Promise.reject(new Error('not installed')));
vi.mock('ioredis', () => Promise.reject(new Error('not installed')));

test('the optional peers are needed for --redis alone, which says how to get them', async () => {
  expect((await simulateModel(treePath, treeWith(), { runs: 5 })).verdict).toBe('not-found');
  const redis = `redis://127.0.0.1:${await closedPort()}`;
  await expect(simulateModel(treePath, treeWith(), { redis })).rejects.toThrow('npm install bullmq ioredis');
});

test('--workers is refused beside --redis', async () => {
  const redis = `redis://127.0.0.1:${await closedPort()}`;
  await expect(simulateModel(treePath, treeWith(), { redis, workers: 2 })).rejects.toThrow('weft worker');
});

test.each([0, 1.5, 1000])('refuses %d workers', async (workers) => {
  await expect(simulateModel(treePath, treeWith(), { workers })).rejects.toThrow('number of workers');
});
