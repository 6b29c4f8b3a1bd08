import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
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

describe('a resume file', () => {
  const code = `
    import data from './package.json';
    import 'outer';
    import 'other';
    const need = createRequire(import.meta.url);
    await import('./impl-' + 'a.js');
    await import('./optional.js').catch(() => {});
    need('./a.cjs');
    await readFile('promised.txt');
    await createReadStream('streamed.txt').toArray();
    function limit() {
      try { need('./lax'); } catch {}
      fs.readFileSync(new URL('late.txt', import.meta.url));
      return [data, readdirSync('rules'), existsSync('flag'), process.env['LIM' + 'IT']] && 3;
    }`;
  const recorded = folderWith({
    'm.ts': modelWith(code),
    'package.json': '{}',
    'node_modules/outer/package.json': '{"type":"module"}',
    'node_modules/outer/index.js': "export * from './inner.js';",
    'node_modules/other/package.json': '{"main":"one.js"}',
    ...Object.fromEntries(
      ['outer/inner.js', 'other/one.js', 'other/two.js'].map((name) => [`node_modules/${name}`, '']),
    ),
    ...Object.fromEntries(
      ['impl-a.js', 'a.cjs', 'promised.txt', 'streamed.txt', 'late.txt', 'rules/a'].map((name) => [name, '']),
    ),
  });
  beforeAll(async () => expect(await resume(recorded)).toMatchObject({ status: 0 }));

  function resumeCopy(files, env = {}) {
    const folder = folderWith();
    cpSync(recorded, folder, { recursive: true });
    write(folder, files);
    return resume(folder, env);
  }

  test('is taken in a copy of the project, whatever has changed that the model does not read', async () => {
    expect(await resumeCopy({ 'notes.txt': '' }, { OTHER: '1' })).toMatchObject({ status: 0 });
  });

  test.each([
    ['a computed import', { 'impl-a.js': '\r\n' }, 'impl-a.js'],
    ['createRequire', { 'a.cjs': ';' }, 'a.cjs'],
    ['a JSON import', { 'package.json': '{"n":1}' }, 'package.json'],
    ["a package's own import", { 'node_modules/outer/inner.js': ';' }, 'inner.js'],
    ["a package's entry", { 'node_modules/other/package.json': '{"main":"two.js"}' }, 'two.js'],
    ['a read through a promise', { 'promised.txt': '1' }, 'promised.txt'],
    ['a stream', { 'streamed.txt': '1' }, 'streamed.txt'],
    ['a first read in a step', { 'late.txt': '1' }, 'late.txt'],
    ['a listing', { 'rules/b': '' }, 'rules'],
    ['a file that appears', { flag: '' }, 'flag'],
    ['a module that appears', { 'optional.js': '' }, 'optional.js'],
    ['a module that appears, and is required in a step', { 'lax.js': '' }, 'lax.js'],
    ['a variable', {}, 'variable LIMIT', { LIMIT: '9' }],
  ])('is refused after a change to %s', async (_, files, named, env?) => {
    expect(await resumeCopy(files, env)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(`${named} differs`),
    });
  });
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
