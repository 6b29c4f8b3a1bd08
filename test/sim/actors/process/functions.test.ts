import { expect, test } from 'vitest';
import { program } from '../../../../sim/programs.ts';
import { written } from './harness.ts';

const functionsOf = (source) => program(written(source)).functions();

test('a call gives what its promise settles with, once all that it began is done', async () => {
  const { push, fail } = await functionsOf(`
    export async function push(list) {
      setTimeout(() => list.push('late'), 50);
      await new Promise((resolve) => setImmediate(resolve));
      return list.push('now');
    }
    export const fail = () => Promise.reject(new RangeError('no'));`);
  const list = [];
  expect(push(list)).toBe(1);
  expect(list).toEqual(['now', 'late']);
  expect(fail).toThrow(RangeError);
  expect(push(list)).toBe(3);
});

test('the clock and chance differ from one call to the next', async () => {
  const { now, random } = await functionsOf('export const now = () => Date.now(), random = () => Math.random();');
  expect(now()).not.toBe(now());
  expect(random()).not.toBe(random());
});

test.each([
  ['new Promise(() => {})', 'never settles'],
  ['setInterval(() => {}, 10)', 'sets timers without end'],
  ["fs.readFileSync('/a')", 'uses files or a network'],
  ["fs.promises.writeFile('/a', '')", 'uses files or a network'],
  ["void Promise.reject(new Error('lost'))", 'lost'],
  ['process.exit(0)', 'ends the process'],
])('%s is refused', async (code, message) => {
  const { run } = await functionsOf(`import fs from 'node:fs'; export const run = () => ${code};`);
  expect(run).toThrow(message);
});
