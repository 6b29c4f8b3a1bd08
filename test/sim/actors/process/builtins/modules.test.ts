import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { outcomes } from '../harness.ts';

test.each([
  ["fs.promises.readFile('/f', 'utf8')", '12'],
  ["String(fs.readFileSync('/f'))", '12'],
  ["fs.readFileSync('/f', 'utf8')", 'ab34'],
])('%s beside one longer write may give %s, as it makes several calls', async (read, torn) => {
  const source = `import fs from 'node:fs';
    export const seed = () => fs.writeFileSync('/f', 'ab');
    export const read = () => ${read};
    export const write = () => fs.writeFileSync('/f', '1234', { flag: 'r+' });`;
  const found = await outcomes(source, { setup: 'seed', processes: { p: 'read', q: 'write' } });
  expect(found).toEqual(['ab', '1234', torn].sort());
});

test('process.kill(pid, 0) finds another process running until it has ended', async () => {
  const source = `import fs from 'node:fs';
    export const hold = () => fs.mkdirSync('/tmp/' + process.pid);
    export function ask() {
      const [pid] = fs.readdirSync('/tmp');
      try { return pid ? process.kill(pid, 0) : 'free'; } catch ({ code }) { return code; }
    }`;
  expect(await outcomes(source, { processes: { p: 'ask', q: 'hold' } })).toEqual(['ESRCH', 'free', true]);
});

test('a file keeps its times of birth, change and writing apart', async () => {
  const source = `import fs from 'node:fs';
    import { setTimeout as sleep } from 'node:timers/promises';
    export async function main() {
      const start = Date.now();
      fs.writeFileSync('/f', 'a'); await sleep(1);
      fs.appendFileSync('/f', 'b'); await sleep(1);
      fs.renameSync('/f', '/g');
      const { birthtimeMs, mtimeMs, ctimeMs } = fs.statSync('/g');
      return [birthtimeMs, mtimeMs, ctimeMs].map((time) => time - start);
    }`;
  const seen = await outcomes(source);
  // In the others, a millisecond has passed by itself.
  expect(seen).toContainEqual([0, 1, 2]);
  expect(seen.filter(([birth, written, changed]) => birth >= written || written >= changed)).toEqual([]);
});

test('streams are written to files, read as lines, hashed and enciphered', async () => {
  const source = `import fs from 'node:fs';
    import crypto from 'node:crypto';
    import { Readable } from 'node:stream';
    import { pipeline } from 'node:stream/promises';
    export async function main() {
      await fs.promises.writeFile('/f', Readable.from(['a\\n', 'b']));
      const lines = [];
      for await (const line of (await fs.promises.open('/f')).readLines()) lines.push(line);
      const hash = crypto.createHash('sha1');
      await pipeline(fs.createReadStream('/f'), hash);
      const key = ['aes-128-cbc', Buffer.alloc(16), Buffer.alloc(16)];
      await pipeline(['text'], crypto.createCipheriv(...key), crypto.createDecipheriv(...key), fs.createWriteStream('/g'));
      return [lines, hash.digest('hex'), fs.readFileSync('/g', 'utf8')];
    }`;
  expect(await outcomes(source)).toEqual([[['a', 'b'], createHash('sha1').update('a\nb').digest('hex'), 'text']]);
});

test('a listener may make a Sync call, and may be taken off again', async () => {
  const source = `import fs from 'node:fs';
    export function main() {
      const controller = new AbortController();
      const removed = () => fs.mkdirSync('/tmp/removed');
      controller.signal.addEventListener('abort', () => fs.mkdirSync('/tmp/kept'));
      controller.signal.addEventListener('abort', removed);
      controller.signal.removeEventListener('abort', removed);
      controller.abort();
      return fs.readdirSync('/tmp');
    }`;
  expect(await outcomes(source)).toEqual([['kept']]);
});

test('two reads at once into the same bytes are refused, and into other bytes are not', async () => {
  const source = (offset) => `import fsp from 'node:fs/promises';
    export async function main() {
      await fsp.writeFile('/f', 'ab');
      const [file, buffer] = [await fsp.open('/f'), Buffer.alloc(2)];
      await file.read(buffer, 0, 1, 0);
      await Promise.all([file.read(buffer, 0, 1, 0), file.read(buffer, ${offset}, 1, 1)]);
      return String(buffer);
    }`;
  expect(await outcomes(source(1))).toEqual(['ab']);
  await expect(outcomes(source(0))).rejects.toThrow('another read is still filling (app.mjs:6)');
});
