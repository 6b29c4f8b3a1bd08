import { expect, test, vi } from 'vitest';
import { Instance } from '../../../../sim/actors/process/sandbox/instance.ts';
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

test('an instance goes on past draws and readings of the clock, to the same end as one that stops at each', async () => {
  const pausing = `export const main = () => [\n${'Math.random() < 2,\nDate.now() > 0,\n'.repeat(4)}];`;
  const play = vi.spyOn(Instance.prototype, 'play');
  const [stopping, going] = [{ liveInstances: 0 }, {}].map((definition) => modelOf(pausing, definition));
  const { states } = await search(stopping);
  const instances = new Set(play.mock.contexts.splice(0)).size;
  expect(await search(going)).toMatchObject({ verdict: 'holds', states });
  expect(new Set(play.mock.contexts).size).toBeLessThan(instances / 2);
  play.mockRestore();
});

test('what is refused beyond a pause is refused with the step that leads there', async () => {
  const refused = search(modelOf('export const main = () => [Math.random(), new Blob()];'));
  await expect(refused).rejects.toMatchObject({ steps: [{ actor: 'p', do: 'draw' }] });
});
