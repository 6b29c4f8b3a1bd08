import { expect, test } from 'vitest';
import { outcomes } from '../../actors/process/harness.ts';

/** `runs` spells a file as its runs of equal bytes, such as `a4096 b3`, with `0` for zeros. */
const source = (body) => `import fs from 'node:fs';
  const runs = (path) => (fs.readFileSync(path, 'latin1').match(/(.)\\1*/gs) ?? [])
    .map((run) => run[0].replace('\\0', '0') + run.length).join(' ');
  export const seed = () => { fs.writeFileSync('/f', 'ooo'); fs.writeFileSync('/big', 'c'.repeat(9000)); };
  export const look = () => runs('/f');
  ${body}`;
const APPEND = "export const main = ({ id }) => fs.appendFileSync('/f', id.repeat(9000));";
const verifying = { setup: 'seed', verify: 'look' };

test('a reader sees a long append grow by the pages of the file', async () => {
  const seen = await outcomes(source(APPEND), { setup: 'seed', processes: { r: 'look', p: 'main' } });
  expect(seen.sort()).toEqual(['o3', 'o3 p4093', 'o3 p8189', 'o3 p9000']);
});

test('a short append is seen cut if it lies on two pages', async () => {
  const body = "export const main = () => { for (const byte of 'ab') fs.appendFileSync('/f', byte.repeat(3000)); };";
  const seen = await outcomes(source(body), { setup: 'seed', processes: { r: 'look', p: 'main' } });
  expect(seen.sort()).toEqual(['o3', 'o3 a3000', 'o3 a3000 b1093', 'o3 a3000 b3000']);
});

test('two long appends do not mix', async () => {
  const all = await outcomes(source(APPEND), { ...verifying, processes: { a: 'main', b: 'main' } });
  expect(all).toEqual(['o3 a9000 b9000', 'o3 b9000 a9000']);
});

test('two long writes in flight on one descriptor both end whole', async () => {
  const body = `export async function main() {
    const file = await fs.promises.open('/f', 'a');
    await Promise.all([1, 2].map(() => file.write('a'.repeat(5000))));
  }`;
  expect(await outcomes(source(body), verifying)).toEqual(['o3 a10000']);
});

test('a kill stops a write, and a copy, between two pages', async () => {
  expect((await outcomes(source(APPEND), verifying, { kills: 1 })).sort()).toEqual([
    'o3',
    'o3 p4093',
    'o3 p8189',
    'o3 p9000',
  ]);
  const copy = source("export const main = () => fs.copyFileSync('/big', '/f');");
  expect((await outcomes(copy, verifying, { kills: 1 })).sort()).toEqual(['', 'c4096', 'c8192', 'c9000', 'o3']);
});

test('a write comes up short after a byte, before the last, in the middle and between pages', async () => {
  const body = "export const main = () => fs.writeSync(fs.openSync('/f', 'w'), 'a'.repeat(9000));";
  const all = await outcomes(source(body), { setup: 'seed' }, { shortWrites: 1 });
  expect(all).toEqual([1, 4096, 4500, 8192, 8999, 9000]);
});

const retrying = (then) =>
  source(`export function main() {
    let fd;
    try { fd = fs.openSync('/f', 'r+'); fs.writeSync(fd, 'nnn', 0); } catch { return; }
    try { fs.fsyncSync(fd); } catch { ${then}; fs.fsyncSync(fd); return runs('/f'); }
  }
  export const both = ({ results }) => results.p.value && results.p.value + ', then ' + runs('/f');`);
const afterRetry = async (then, powerLosses) =>
  (await outcomes(retrying(then), { setup: 'seed', verify: 'both' }, { ioErrors: 1, powerLosses })).filter(Boolean);

test('a failed sync drops its pages, which readers may go on seeing until the power fails', async () => {
  expect(await afterRetry('', 0)).toEqual(['n3, then n3', 'o3, then o3']);
  expect(await afterRetry('', 1)).toContain('n3, then o3');
});

test('a page that is written again after a failed sync is synced', async () => {
  expect(await afterRetry("fs.writeSync(fd, 'nnn', 0)", 1)).toEqual(['n3, then n3']);
});
