import { expect, test } from 'vitest';
import { outcomes } from '../actors/process/harness.ts';

const SOURCE = `import fs from 'node:fs';
  import { setTimeout as sleep } from 'node:timers/promises';
  export async function seed({ store }) { fs.writeFileSync('/f', 'seed'); await store.put('k', 'seed'); await sleep(7); }
  export const look = async ({ store }) => [fs.existsSync('/f'), (await store.range()).length, Date.now() % 1000];
  export const wait = () => sleep(50);
  export const results = ({ results }) => Object.values(results).map(({ status, value }) => value ?? status);`;

test('each host has its own disk and store, and setup fills those of its host', async () => {
  const processes = { a: { run: 'look', host: 'phone' }, b: 'look' };
  const all = await outcomes(SOURCE, { setup: { run: 'seed', host: 'phone' }, processes, verify: 'results' });
  expect(all.map((each) => each.map((one) => one.slice(0, 2)))).toContainEqual([
    [true, 1],
    [false, 0],
  ]);
  expect(new Set(all.flat().map(([, , time]) => time))).toEqual(new Set([7, 8]));
});

test('all hosts keep one time', async () => {
  const processes = { a: { run: 'wait', host: 'phone' } };
  expect(await outcomes(SOURCE, { processes, verify: { run: 'look', host: 'laptop' } })).toEqual([[false, 0, 50]]);
});

test('a power loss strikes one host, and the hosts share its budget', async () => {
  const processes = { a: { run: 'wait', host: 'phone' }, b: { run: 'wait', host: 'laptop' } };
  expect((await outcomes(SOURCE, { processes, verify: 'results' }, { powerLosses: 1 })).map(String).sort()).toEqual([
    'killed,returned',
    'returned,killed',
    'returned,returned',
  ]);
});

test.each([
  [{ setup: 'seed', processes: { a: { run: 'look', host: 'phone' } } }, 'setup runs on a host that no process is on'],
  [{ processes: { a: { run: 'look', host: 'my phone' } } }, 'must be a name of letters'],
  [{ processes: { a: { run: 'look', tab: 'yes' } } }, '"tab" of the process a must be true or false'],
  [{ processes: { a: 'look' }, verify: { run: 'look', restart: true } }, 'restart'],
])('%j is refused', async (definition, message) => {
  await expect(outcomes(SOURCE, definition)).rejects.toThrow(message);
});
