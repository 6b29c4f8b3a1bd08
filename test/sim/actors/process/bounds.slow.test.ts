import { expect, test } from 'vitest';
import { check } from '../../../../sim/api.ts';
import { modelOf, search } from './harness.ts';

const program = (body) => `import fs from 'node:fs'; const sleep = (ms) => new Promise((go) => setTimeout(go, ms));
  export async function main() { ${body} }
  export function verify() {}`;

test.each([
  ['for (;;) {}', 'endless loop'],
  ['while (true) try { for (;;); } catch {}', 'endless loop'],
  ['const end = Date.now() + 5; while (Date.now() < end);', 'readings of the clock'],
  ['for (;;) await null;', 'limit of 1000000 microtasks'],
  ['const again = () => process.nextTick(again); again();', 'limit of 1000000 microtasks'],
])('%s is refused', async (body, reason) => {
  await expect(search(modelOf(program(body)))).rejects.toThrow(new RegExp(`${reason}.*\\(app.mjs:2\\)`));
});

test('code that does not repeat itself is refused', async () => {
  // A whole stack trace shows how Weft came to run the code.
  const source = program("Error.stackTraceLimit = 99; await fs.promises.mkdir('/' + new Error().stack.length);");
  await expect(search(modelOf(source))).rejects.toThrow('p does not repeat itself');
});

test.each([
  ["for (;;) await fs.promises.stat('/');", '500 calls'],
  ["while (!fs.existsSync('/flag'));", '500 calls'],
  ["while (!fs.existsSync('/flag')) await sleep(10);", '25 timers'],
  ['await new Promise(() => setInterval(() => {}, 5));', '25 timers'],
])('%s ends at a named bound', async (body, bound) => {
  const report = await search(modelOf(program(body), { verify: 'verify' }));
  expect(report).toMatchObject({ verdict: 'inconclusive', bound: 'max-steps' });
  expect(report.reason).toContain(`bound of ${bound}`);
  expect(report.properties.map(({ verdict }) => verdict)).not.toContain('holds');
});

test('a heartbeat that makes calls meets no bound', async () => {
  const source = program("setInterval(() => fs.stat('/', () => {}), 5); await fs.promises.mkdir('/a');");
  expect((await check(modelOf(source, { verify: 'verify' }), { params: { repeats: 1 } })).verdict).toBe('holds');
});

test('a violation is found although other runs meet a bound', async () => {
  const source = `${program("while (!fs.existsSync('/flag')) await sleep(10); throw new Error('seen');")}
    export const flag = () => fs.mkdirSync('/flag');`;
  expect((await search(modelOf(source, { processes: { p: 'main', q: 'flag' } }))).verdict).toBe('violated');
});

test('a bound can be raised', async () => {
  const source = program('for (let i = 0; i < 40; i++) await sleep(1);');
  expect((await search(modelOf(source))).verdict).toBe('inconclusive');
  expect((await search(modelOf(source, { bounds: { timers: 40 } }))).verdict).toBe('holds');
});
