import * as fs from 'node:fs';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { program } from '../../../../../sim/programs.ts';
import { modelOf, newFolder, outcomes, search, written } from '../harness.ts';

test('no function of node:fs, in any form, reads or changes a real folder', async () => {
  const folder = newFolder();
  const file = join(folder, 'real.txt');
  writeFileSync(file, 'real');
  const app = program(
    written(`import fs from 'node:fs';
      import 'node:stream';
      export async function main({ params: { name, promised, values } }) {
        let seen;
        try {
          const callback = /Sync$|Stream$/.test(name) || promised ? [] : [(_, result) => { seen = result; }];
          const result = await (promised ? fs.promises : fs)[name](...values, ...callback);
          result?.on?.('error', () => {});
          seen ??= result;
        } catch {}
        if (String(seen).includes('real,') || String(seen) === 'real' || seen === true) throw new Error('It saw the real disk.');
      }`),
  );
  await app.prepare();
  const functions = (from, promised) =>
    Object.keys(from).flatMap((name) =>
      /^[a-z]/.test(name) && typeof from[name] === 'function' ? [{ name, promised }] : [],
    );
  const refused = new Set();
  for (const target of [...functions(fs.default, false), ...functions(fs.promises, true)]) {
    for (const values of [
      [file],
      [folder],
      [file, join(folder, 'new')],
      [join(folder, 'new'), 'w'],
      [folder, { recursive: true }],
    ]) {
      try {
        app.setup('main', { ...target, values });
      } catch (error) {
        expect(error.message).toMatch(
          new RegExp(`calls fs\\.(promises\\.)?${target.name}, which Weft does not simulate`),
        );
        refused.add(target.name);
      }
    }
  }
  expect([...refused]).toEqual(expect.arrayContaining(['watch', 'statfs', 'openAsBlob']));
  expect(readdirSync(folder)).toEqual(['real.txt']);
  expect(readFileSync(file, 'utf8')).toBe('real');
});

test('a search writes nothing to the real disk, however the program gets hold of fs', async () => {
  const folder = join(newFolder(), 'inside');
  const source = `import graceful from 'graceful-fs';
    import { createRequire } from 'node:module';
    export async function main({ params: { folder } }) {
      const all = [graceful, await import('fs'), createRequire(import.meta.url)('f' + 's'), process.getBuiltinModule('fs')];
      for (const [index, fs] of all.entries()) fs.mkdirSync(folder + '/' + index, { recursive: true });
      return graceful.readdirSync(folder);
    }`;
  expect(await outcomes(source, { params: z.object({ folder: z.string().default(folder) }) })).toEqual([
    ['0', '1', '2', '3'],
  ]);
  expect(existsSync(folder)).toBe(false);
});

// None of these is given anything to reach, so a broken refusal would do no harm.
test.each([
  ["import net from 'node:net'", 'net.createServer()', 'net.createServer'],
  ["import { Socket } from 'net'", 'new (class extends Socket {})()', 'net.Socket'],
  ["import { execSync } from 'node:child_process'", 'execSync()', 'child_process.execSync'],
  ["import { Worker } from 'node:worker_threads'", 'new Worker()', 'worker_threads.Worker'],
  ["import * as http from 'node:http'", 'new http.Agent()', 'http.Agent'],
  ["import { watch } from 'node:fs/promises'", 'watch()', 'fs.promises.watch'],
  ["import { createGzip } from 'node:zlib'", 'createGzip()', 'zlib.createGzip'],
  ["import { generateKeySync } from 'node:crypto'", 'generateKeySync()', 'crypto.generateKeySync'],
  ['', 'new Blob()', 'Blob'],
  ['', 'process.kill()', 'process.kill'],
])('%s is imported, and %s is refused although the code catches it', async (imports, call, name) => {
  const source = `${imports};\nexport async function main() {\n  try { ${call}; } catch {}\n}\nexport function idle() {}`;
  expect((await search(modelOf(source, { processes: { p: 'idle' } }))).verdict).toBe('holds');
  await expect(search(modelOf(source))).rejects.toThrow(`p calls ${name}, which Weft does not simulate (app.mjs:3).`);
});

test('a native addon is refused when it is called, and an optional one is absent', async () => {
  const files = {
    'app.mjs': `import { query } from 'native'; import eager from 'eager';
      export const main = () => eager; export const call = () => query();`,
    'node_modules/native/package.json': '{}',
    'node_modules/native/binding.gyp': '',
    'node_modules/native/index.js': 'throw new Error("It was loaded.")',
    'node_modules/eager/package.json': '{ "optionalDependencies": { "native": "1" } }',
    'node_modules/eager/index.js':
      'try { module.exports = require("native") } catch (error) { module.exports = error.code }',
  };
  expect(await outcomes(files)).toEqual(['MODULE_NOT_FOUND']);
  await expect(search(modelOf(files, { processes: { p: 'call' } }))).rejects.toThrow(
    'calls the native addon native.query',
  );
});

test('each process has its own modules and globals, and its own fixed chance', async () => {
  const source = `import { randomUUID } from 'node:crypto';
    let count = 0;
    export function main() {
      globalThis.marks = (globalThis.marks ?? 0) + 1;
      return { counts: [++count, marks], chance: ['id-' + Math.random(), randomUUID(), crypto.getRandomValues(new Uint32Array(1))[0], process.pid] };
    }
    export const verify = ({ results }) => [results.p.value, results.q.value];`;
  const definition = { processes: { p: 'main', q: 'main' }, verify: 'verify' };
  const [[p, q], ...others] = await outcomes(source, definition);
  expect([p.counts, q.counts, others]).toEqual([[1, 1], [1, 1], []]);
  for (const [index, value] of p.chance.entries()) expect(value).not.toEqual(q.chance[index]);
  expect(await outcomes(source, definition)).toEqual([[p, q]]);
  expect(globalThis.marks).toBeUndefined();
});
