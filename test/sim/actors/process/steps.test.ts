import { expect, test } from 'vitest';
import { outcomes } from './harness.ts';

const FS =
  "import fs from 'node:fs'; const { promises: fsp } = fs; const sleep = (ms) => new Promise((go) => setTimeout(go, ms));";
const two = { processes: { p: 'main', q: 'other' } };

test.each([
  ['promise', "await fsp.writeFile('/f', 'new')"],
  ['callback', "await new Promise((done) => fs.writeFile('/f', 'new', done))"],
  ['Sync', "fs.writeFileSync('/f', 'new')"],
])('writeFile in the %s form is open, write and close', async (_, write) => {
  const source = `${FS} export const seed = () => fs.writeFileSync('/f', 'old');
    export const main = () => fs.readFileSync('/f', 'utf8');
    export async function other() { ${write}; }`;
  expect(await outcomes(source, { ...two, setup: 'seed' })).toEqual(['', 'new', 'old']);
});

test('a Sync call is not disturbed by the catch and finally around it', async () => {
  const source = `${FS} export function main() {
    const log = [];
    for (;;) try { fs.mkdirSync('/a'); log.push('made'); } catch { return log; } finally { log.push(fs.existsSync('/a')); }
  }`;
  expect(await outcomes(source)).toEqual([['made', true, true]]);
});

test('calls in flight take effect in any order, and are answered in another', async () => {
  const source = `${FS} export async function main({ store }) {
    let last;
    await Promise.all(['a', 'b'].map((value) => store.put('k', value).then(() => { last = value; })));
    return last + await store.get('k');
  }`;
  expect(await outcomes(source)).toEqual(['aa', 'ab', 'ba', 'bb']);
});

test('a call in flight may take effect during a Sync call, but is not answered there', async () => {
  const source = `${FS} export function main() {
    let heard = false;
    fs.mkdir('/a', () => { heard = true; });
    return [fs.existsSync('/a'), heard];
  }`;
  expect(await outcomes(source)).toEqual([
    [false, false],
    [true, false],
  ]);
});

test('recursive mkdir and rm are their parts, and rm takes the entries in any order', async () => {
  const source = `${FS} export const seed = () => ['/d', '/d/a', '/d/b'].forEach((path) => fs.mkdirSync(path));
    export const main = () => fsp.rm('/d', { recursive: true }).then(() => fsp.mkdir('/x/y', { recursive: true }));
    export const verify = () => fs.readdirSync('/', { recursive: true }).filter((name) => !/^(tmp|dev|program|root)/.test(name)).join(' ');`;
  const left = await outcomes(source, { setup: 'seed', verify: 'verify' }, { kills: 1 });
  expect(left.sort()).toEqual(['', 'd', 'd d/a', 'd d/a d/b', 'd d/b', 'x', 'x x/y']);
});

test('a timer may fire before a call is answered', async () => {
  const source = `${FS} export const main = () => Promise.race([fsp.stat('/').then(() => 'call'), sleep(60_000).then(() => 'timer')]);`;
  expect(await outcomes(source)).toEqual(['call', 'timer']);
});

test('a timer precedes another only if it was set no later and is no longer', async () => {
  const race = (between) => `${FS} export async function main() {
    const long = sleep(100).then(() => 'long');
    ${between};
    return Promise.race([long, sleep(10).then(() => 'short')]);
  }`;
  expect(await outcomes(race('await null'))).toEqual(['short']);
  expect(await outcomes(race('await sleep(10)'))).toEqual(['long', 'short']);
  expect(await outcomes(race("fs.statSync('/')"))).toEqual(['long', 'short']);
});

test('an immediate races with a timer of no delay, except after a call', async () => {
  const race = (before) => `${FS} export async function main() {
    await ${before};
    return new Promise((go) => { setTimeout(go, 0, 'timer'); setImmediate(go, 'immediate'); });
  }`;
  expect(await outcomes(race('null'))).toEqual(['immediate', 'timer']);
  expect(await outcomes(race("fsp.stat('/')"))).toEqual(['immediate']);
});

test('Date, performance.now and mtimes follow one clock, which any process moves', async () => {
  const source = `${FS} export async function main() {
      const start = Date.now();
      await fsp.mkdir('/a');
      const heard = performance.now();
      return [fs.statSync('/a').mtimeMs - start, heard, new Date() - start];
    }
    export const other = () => sleep(500);`;
  const all = await outcomes(source, two);
  expect(all.filter(([stamped, heard, last]) => stamped > heard || heard > last)).toEqual([]);
  // The others are those in which a millisecond has passed by itself.
  expect(all.filter((times) => times.every((ms) => ms % 500 === 0))).toEqual([
    [0, 0, 0],
    [0, 0, 500],
    [0, 500, 500],
    [500, 500, 500],
  ]);
});

test('after a return, calls in flight go on and timers left over fire', async () => {
  const source = `${FS} export function main() { fs.mkdir('/a', () => { fs.mkdir('/b', () => setTimeout(() => fs.mkdirSync('/c'), 1)); }); }
    export const verify = () => fs.readdirSync('/').filter((name) => name.length === 1);`;
  expect(await outcomes(source, { verify: 'verify' })).toEqual([['a', 'b', 'c']]);
});

test('an open handle outlives an unlink and a rename', async () => {
  const source = `${FS} export async function main() {
    const file = await fsp.open('/a', 'w+');
    await fsp.rename('/a', '/b');
    await file.write('x');
    const moved = await fsp.readFile('/b', 'utf8');
    await fsp.unlink('/b');
    return [moved, String((await file.read(Buffer.alloc(1), 0, 1, 0)).buffer)];
  }`;
  expect(await outcomes(source)).toEqual([['x', 'x']]);
});

test('choose tries each option, and the store is ordered', async () => {
  const source = `export async function main({ store, choose }) {
    await store.batch(['b/2', 'a/1', 'b/1', 'c'].map((key) => ({ type: 'put', key, value: key })));
    await store.delete('c');
    const [from, to] = choose([['b/'], ['a', 'b/2'], []]);
    return (await store.range(from, to)).map(([, value]) => new TextDecoder().decode(value)).join();
  }`;
  expect(await outcomes(source)).toEqual(['a/1,b/1', 'a/1,b/1,b/2', 'b/1,b/2']);
});

test('verify gets what was returned, with its types and the order of its keys', async () => {
  const source = `export const main = () => ({ z: new Map([[1n, Buffer.from('x')]]), a: new (class { n = 1; f = () => {} })() });
    export const verify = ({ results: { p } }) => [p.status, Object.keys(p.value), String(p.value.z.get(1n)), p.value.a.n];`;
  expect(await outcomes(source, { verify: 'verify' })).toEqual([['returned', ['z', 'a'], 'x', 1]]);
});

test('changing a buffer while it is being written is refused, as either content could reach the file', async () => {
  const source = `${FS} export function main() { const data = Buffer.from('a'); fs.writeFile('/f', data, () => {}); data.fill(0); }`;
  await expect(outcomes(source)).rejects.toThrow('p changes a buffer while it is being written to a file (app.mjs:1).');
});

test('a file that a module spells out beside itself, and that is not there, is missing', async () => {
  const source = `${FS} export const main = () => fs.existsSync(new URL('./none.json', import.meta.url));`;
  expect(await outcomes(source)).toEqual([false]);
});
