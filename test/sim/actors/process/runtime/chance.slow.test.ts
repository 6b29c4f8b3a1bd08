import { expect, test } from 'vitest';
import { replay, simulate } from '../../../../../sim/api.ts';
import { modelOf, outcomes, search, sentences } from '../harness.ts';

const CRYPTO = "import { randomInt, randomUUID } from 'node:crypto';";

test('a small range is searched whole, and a token is not', async () => {
  expect(await outcomes(`${CRYPTO} export const main = () => randomInt(2, 6);`)).toEqual([2, 3, 4, 5]);
  expect(await outcomes(`${CRYPTO} export const main = () => randomUUID();`)).toHaveLength(1);
  expect(
    await outcomes(`${CRYPTO} export const main = () => Array.from({ length: 20 }, () => randomInt(10)).join();`),
  ).toHaveLength(10);
});

test('one draw of a run is low or high, whichever process makes it', async () => {
  const source = `export function main() { const draw = Math.random(); return draw < 1e-4 ? 'low' : draw > 1 - 1e-4 ? 'high' : ''; }
    export const verify = ({ results: { p, q } }) => p.value + '/' + q.value;`;
  const all = await outcomes(source, { processes: { p: 'main', q: 'main' }, verify: 'verify' });
  expect(all).toEqual(['/', '/high', '/low', 'high/', 'low/']);
});

test('a draw that is written out with its digits is a token', async () => {
  const count = async (text) => (await outcomes(`export const main = () => ${text};`)).length;
  for (const token of ["'job-' + Math.random()", `\`job-\${Math.random()}\``, 'Math.random().toFixed(16)'])
    expect(await count(token)).toBe(1);
  for (const number of ['1 + Math.random()', 'Math.random().toFixed(1)', "'' + Math.random() * 2"])
    expect(await count(number)).toBe(3);
});

test('draws and readings that change nothing add no states, whatever their outcomes', async () => {
  const statesOf = async (start) => {
    const source = `export async function main({ store, id }) { const start = ${start}; await store.put(id, 'x'); await store.get('p'); }`;
    return (await search(modelOf(source, { processes: { p: 'main', q: 'main' } }), {}, { reduction: 'none' })).states;
  };
  expect(await statesOf('Math.random() + Date.now()')).toBe(await statesOf("'' + Math.random()"));
});

test.each([
  ['a draw', 'const draw = Math.random(); await store.get("k"); return draw < 1e-4;', ['pick']],
  ['a tick', 'const start = Date.now(); await store.get("k"); return Date.now() > start;', ['tick']],
  [
    'only the two together',
    'const [start, patience] = [Date.now(), Math.random() * 1000]; await store.get("k"); return Date.now() - start > patience;',
    ['pick', 'tick'],
  ],
  [
    'a draw, in the last of many runs',
    'const draw = Math.random(); return choose([1, 2, 3, 4]) === 4 && draw > 1 - 1e-4;',
    ['pick'],
  ],
  [
    'a tick, by way of a file',
    "Date.now(); const stamp = () => (fs.writeFileSync('/f', 'x'), fs.statSync('/f').mtimeMs); return stamp() !== stamp();",
    ['tick'],
  ],
])('a search that skips them starts again if %s would change a run', async (_, body, kinds) => {
  const source = `import fs from 'node:fs'; async function fails({ store, choose }) { ${body} }
    export async function main(argument) { if (await fails(argument)) throw new Error('failed'); }`;
  const { counterexample } = await search(modelOf(source));
  expect(counterexample.steps.map((step) => step.do)).toEqual(expect.arrayContaining(kinds));
});

test('each simulated run has its own seed, which its scenario keeps', async () => {
  const model = modelOf(
    `${CRYPTO} export function main() { if (randomUUID().startsWith('7')) throw new Error('seven'); }`,
  );
  expect((await search(model)).verdict).toBe('holds');
  const { counterexample } = await simulate(model, { runs: 200 });
  expect(counterexample.steps).toEqual([{ actor: 'p', do: 'draw', with: { seed: expect.any(Number) } }]);
  expect(await replay(model, counterexample)).toMatchObject({ ok: true });
});

test.each([
  ['two readings in one statement', 'return Date.now() === Date.now();'],
  [
    'two mtimes',
    "const stamp = () => (fs.writeFileSync('/f', 'x'), fs.statSync('/f').mtimeMs); return stamp() === stamp();",
  ],
  [
    'an mtime and the clock',
    "fs.mkdirSync('/d'); const stats = fs.statSync('/d'); return Date.now() === stats.mtimeMs;",
  ],
])('a little time may pass between %s', async (_, body) => {
  expect(await outcomes(`import fs from 'node:fs'; export function main() { ${body} }`)).toEqual([false, true]);
});

test('simulated faults strike late as often as early, and a workload can leave them out', async () => {
  const source = `export async function main({ store }) { for (let i = 0; i < 30; i++) await store.put('n', String(i)); }
    export async function verify({ store, results, signal }) {
      if (results.p.status === 'killed') signal(Number(String((await store.get('n')) ?? 0)) < 15 ? 'early' : 'late');
    }`;
  const options = { runs: 100, params: { kills: 1 } };
  const { early, late } = (await simulate(modelOf(source, { verify: 'verify' }), options)).stats;
  expect(Math.min(early, late)).toBeGreaterThan(25);
  const workload = () => ({ weight: ({ kind }) => (kind === 'kill' ? 0 : 1) });
  expect((await simulate(modelOf(source, { verify: 'verify', workload }), options)).stats).toEqual({});
});

test('a simulation stops at its limit of time', async () => {
  const report = await simulate(modelOf('export const main = ({ store }) => store.get("k");'), {
    runs: 1e9,
    maxSeconds: 0.2,
  });
  expect(report).toMatchObject({ verdict: 'inconclusive', bound: 'max-time' });
});

test('what a process logs is shown with its step', async () => {
  const model = modelOf(
    `export async function main({ store }) { await store.get('k'); console.log('got %d', 1); throw new Error('x'); }`,
  );
  expect(sentences(model, (await search(model)).counterexample).at(-1)).toContain('it logs "got 1"; it throws');
});
