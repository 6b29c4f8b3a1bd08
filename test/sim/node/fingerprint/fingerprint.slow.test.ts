import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { buildWeft, folderWith, run } from '../../cli/harness.ts';

const main = buildWeft();

/** It holds while `limit()` is at most 3. Only the part in which 2 was picked ever calls that. */
const modelWith = (code: string) => `
  import fs, { createReadStream, existsSync, readdirSync, readFileSync } from 'node:fs';
  import { readFile } from 'node:fs/promises';
  import { createRequire } from 'node:module';
  import { actor, always, defineModel, each } from 'weft-testbed';
  import { assign, createMachine } from 'xstate';
  ${code}
  const m = createMachine({
    id: 'm',
    context: { picked: 0, n: 0 },
    on: {
      pick: { actions: assign({ picked: ({ event }) => event.n }) },
      add: {
        guard: ({ context }) => context.picked === 2 && context.n < limit(),
        actions: assign({ n: ({ context }) => context.n + 1 }),
      },
    },
  });
  const pick = { budget: 'picks', options: () => [1, 2, 3].map((n) => ({ n })) };
  export default defineModel({
    name: 'm',
    system: () => ({ actors: { m: actor(m, { choices: { pick, add: {} } }) }, budgets: { picks: 1 } }),
    properties: [always('small', each(m, ({ context }) => context.n <= 3))],
  });`;

const resume = (folder, env = {}, flags = []) =>
  run(process.execPath, [main, 'check', 'm.ts', '--no-probe', '--resume', 'r.json', ...flags], folder, env);

function write(folder, files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
}

const text = (limit) => ({ 'limit.txt': `${limit}` });
const appears = (name, content) => (limit) => (limit > 3 ? { [name]: content } : {});

test.each([
  [
    'a computed import',
    `const { limit } = await import('./impl-' + 'a.js');`,
    (n) => ({ 'impl-a.js': `export const limit = () => ${n};` }),
  ],
  [
    'createRequire',
    `const { limit } = createRequire(import.meta.url)('./a.cjs');`,
    (n) => ({ 'a.cjs': `exports.limit = () => ${n};` }),
  ],
  [
    'a JSON import',
    `import data from './package.json'; const limit = () => data.n;`,
    (n) => ({ 'package.json': `{"n":${n}}` }),
  ],
  [
    "a package's own import",
    `import { limit } from 'outer';`,
    (n) => ({
      'node_modules/outer/package.json': '{"type":"module"}',
      'node_modules/outer/index.js': "export * from './inner.js';",
      'node_modules/outer/inner.js': `export const limit = () => ${n};`,
    }),
  ],
  [
    "a package's entry",
    `import { limit } from 'outer';`,
    (n) => ({
      'node_modules/outer/package.json': `{"main":"${n}.js"}`,
      'node_modules/outer/3.js': 'exports.limit = () => 3;',
      'node_modules/outer/9.js': 'exports.limit = () => 9;',
    }),
  ],
  ['a promise', `const n = Number(await readFile('limit.txt', 'utf8')); const limit = () => n;`, text],
  [
    'a stream',
    `const n = Number((await createReadStream('limit.txt').toArray()).join('')); const limit = () => n;`,
    text,
  ],
  ['a first read in a step', `const limit = () => Number(fs.readFileSync('limit.txt', 'utf8'));`, text],
  ['a listing', `const limit = () => 2 + readdirSync('rules').length;`, (n) => ({ [`rules/${n}`]: '' })],
  ['a file that appears', `const limit = () => (existsSync('lax') ? 9 : 3);`, appears('lax', '')],
  [
    'a module that appears',
    `const n = await import('./lax.js').then(() => 9, () => 3); const limit = () => n;`,
    appears('lax.js', 'export {};'),
  ],
  [
    'a module that appears, and is required in a step',
    `const need = createRequire(import.meta.url); const limit = () => { try { return need('./lax'); } catch { return 3; } };`,
    appears('lax.js', 'module.exports = 9;'),
  ],
])('a resume file is taken until this changes, and then refused: %s', async (_, code, filesAt) => {
  const folder = folderWith({ 'm.ts': modelWith(code), ...filesAt(3) });
  expect([await resume(folder), await resume(folder)]).toMatchObject([{ status: 0 }, { status: 0 }]);
  write(folder, filesAt(9));
  expect(await resume(folder)).toMatchObject({ status: 2, stderr: expect.stringContaining('other code or data') });
});

test('a variable counts if the model reads it, and no other does', async () => {
  const folder = folderWith({ 'm.ts': modelWith(`const limit = () => Number(process.env['LIM' + 'IT'] ?? 3);`) });
  expect([await resume(folder), await resume(folder, { OTHER: '1' })]).toMatchObject([{ status: 0 }, { status: 0 }]);
  expect((await resume(folder, { LIMIT: '9' })).stderr).toContain('the environment variable LIMIT differs');
});

test('a project can move with its resume file', async () => {
  const code = `const limit = () => Number(readFileSync(new URL('limit.txt', import.meta.url), 'utf8'));`;
  const [folder, other] = [folderWith({ 'm.ts': modelWith(code), ...text(3) }), folderWith()];
  expect((await resume(folder)).status).toBe(0);
  cpSync(folder, other, { recursive: true });
  write(folder, text(9));
  expect([await resume(other), await resume(folder)]).toMatchObject([{ status: 0 }, { status: 2 }]);
});

test('a file that only a thread has read counts', async () => {
  const code = `import { isMainThread } from 'node:worker_threads';
    const limit = () => (isMainThread ? 3 : Number(readFileSync('limit.txt', 'utf8')));`;
  const folder = folderWith({ 'm.ts': modelWith(code), ...text(3) });
  const flags = ['--parts', '3', '--workers', '2'];
  expect((await resume(folder, {}, flags)).status).toBe(0);
  write(folder, text(9));
  expect((await resume(folder, {}, flags)).stderr).toContain('the file limit.txt differs');
});

test('a file that changes while the threads start ends the check', async () => {
  const code = `const n = Number(readFileSync('limit.txt', 'utf8')); fs.writeFileSync('limit.txt', '2'); const limit = () => n;`;
  const folder = folderWith({ 'm.ts': modelWith(code), ...text(3) });
  const result = await run(process.execPath, [main, 'check', 'm.ts', '--parts', '3', '--workers', '2'], folder);
  expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining('the file limit.txt has changed') });
});

test('what cannot be read a second time is refused by name', async () => {
  const code = `import { execSync } from 'node:child_process'; const n = Number(execSync('echo 3')); const limit = () => n;`;
  const folder = folderWith({ 'm.ts': modelWith(code) });
  expect(await resume(folder)).toMatchObject({ status: 2, stderr: expect.stringContaining('execSync') });
  expect((await run(process.execPath, [main, 'check', 'm.ts', '--parts', '3', '--workers', '2'], folder)).status).toBe(
    0,
  );
});

test.each(['rules.js', 'data.json'])("a program's sources count: %s", async (changed) => {
  const folder = folderWith({
    'm.ts': `import { defineProgramModel } from 'weft-testbed/programs';
      export default defineProgramModel({ name: 'p', code: new URL('./app.js', import.meta.url), processes: { a: 'main' }, verify: 'verify' });`,
    'app.js': `import data from './data.json'; import { most } from './rules.js';
      export async function main() {}
      export async function verify() { if (data > most) throw new Error('too many'); }`,
    'rules.js': 'export const most = 3;',
    'data.json': '3',
  });
  expect([await resume(folder), await resume(folder)]).toMatchObject([{ status: 0 }, { status: 0 }]);
  write(folder, { [changed]: changed === 'rules.js' ? 'export const most = 2;' : '4' });
  expect((await resume(folder)).stderr).toContain(`${changed} differs`);
});
