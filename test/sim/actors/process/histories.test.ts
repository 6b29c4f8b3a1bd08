import { expect, test } from 'vitest';
import { modelOf, outcomes, search } from './harness.ts';

const source = `import fs from 'node:fs/promises';
  export async function main({ id }) {
    const log = [];
    const note = (name) => (value) => log.push(name + (value?.length ?? ''));
    setTimeout(() => log.push(Date.now() % 1000), 5);
    await Promise.all([fs.mkdir('/tmp/' + id).then(note('made')), fs.readdir('/tmp').then(note('saw'))]);
    return log.join();
  }`;
const processes = { p: 'main', q: 'main' };

test('going on from live instances finds just what running again from the start finds', async () => {
  const found = [];
  for (const liveInstances of [0, 2, 64]) {
    const { states, transitions } = await search(modelOf(source, { processes, liveInstances }), { kills: 1 });
    found.push({ states, transitions, values: await outcomes(source, { processes, liveInstances }) });
  }
  expect(found[0].values.length).toBeGreaterThan(10);
  expect(found).toEqual([found[0], found[0], found[0]]);
});
