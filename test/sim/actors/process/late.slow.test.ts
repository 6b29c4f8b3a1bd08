import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { z } from 'zod';
import { ProcessRunner } from '../../../../sim/actors/process/runner.ts';
import { disk } from '../../../../sim/devices/disk/disk.ts';
import { outcomes } from './harness.ts';

const source = `import fs from 'node:fs';
  const calls = {
    write: ({ id }) => fs.promises.writeFile('/f', id),
    read: () => fs.promises.readFile('/f', 'utf8'),
    make: () => fs.mkdirSync('/d'),
    stat: () => fs.promises.stat('/d').then(({ mtimeMs }) => Date.now() - mtimeMs),
    put: ({ id, store }) => store.put('k', id),
    get: ({ store }) => store.get('k').then(String),
    sleep: () => new Promise((go) => setTimeout(go, 5)),
  };
  export async function main(argument) {
    const log = [];
    const make = async (name) => { try { log.push([name, await calls[name](argument)]); } catch { log.push([name]); } };
    for (const together of argument.params.plans[argument.id]) await Promise.all(together.map(make));
    return log;
  }
  export const verify = async ({ results, store }) => [results, fs.readdirSync('/'), String(await store.get('k'))];`;

test('leaving out the late answers that cannot matter loses no outcome', async () => {
  const call = fc.constantFrom('write', 'read', 'make', 'stat', 'put', 'get', 'sleep');
  const plan = (together) =>
    fc.array(fc.array(call, { minLength: 1, maxLength: together }), { minLength: 1, maxLength: 2 });
  const cases = fc.sample(fc.record({ kills: fc.nat(1), plans: fc.record({ p: plan(2), q: plan(1) }) }), {
    seed: 1,
    numRuns: 12,
  });
  cases.push({ kills: 0, plans: { p: [['make'], ['stat']], q: [['sleep']] } });
  const definition = {
    processes: { p: 'main', q: 'main' },
    verify: 'verify',
    params: z.object({ plans: z.any().default({}) }),
  };
  const all = async () => {
    const found = [];
    for (const params of cases) found.push(await outcomes(source, definition, params));
    return found;
  };
  const reduced = await all();
  vi.spyOn(disk, 'isUnobservable').mockReturnValue(false);
  const always = vi.spyOn(ProcessRunner.prototype, 'mayHearLate').mockReturnValue(true);
  expect(await all()).toEqual(reduced);
  always.mockReturnValue(false);
  expect(await all()).not.toEqual(reduced);
});
