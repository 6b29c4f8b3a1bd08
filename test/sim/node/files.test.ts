import { lstatSync, readdirSync, readFileSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { checkOutput, readText, writeText } from '../../../sim/node/files.ts';
import { loadModel } from '../../../sim/node/models.ts';
import { readScenario, saveScenario, scenarioFiles } from '../../../sim/node/scenarios.ts';
import { folderWith, STARTER } from '../cli/harness.ts';

test('a file that is too large, or not UTF-8, is refused by name', () => {
  const folder = folderWith({ large: '' });
  truncateSync(join(folder, 'large'), 2 ** 24 + 1);
  writeFileSync(join(folder, 'wide'), '\uFEFF{}', 'utf16le');
  expect(() => readText(join(folder, 'large'))).toThrow('large: Larger than the limit of 16 MB.');
  expect(() => readText(join(folder, 'wide'))).toThrow('wide: Not UTF-8 text.');
});

test('a write replaces the file whole, through a link, and leaves nothing behind', () => {
  const folder = folderWith({ real: 'old' });
  const [real, link] = [join(folder, 'real'), join(folder, 'link')];
  symlinkSync(real, link);
  const { ino } = lstatSync(real);
  writeText(link, 'new');
  expect([readFileSync(real, 'utf8'), readdirSync(folder)]).toEqual(['new', ['link', 'real']]);
  expect(lstatSync(real).ino).not.toBe(ino);
  expect(() => checkOutput(link, [real])).toThrow('This is an input.');
  expect(() => checkOutput(folder, [])).toThrow('This is a folder.');
});

test('saving never replaces a different counterexample unless it is named', async () => {
  const folder = folderWith();
  const loaded = await loadModel(STARTER);
  const save = (title: string, out?: string) =>
    saveScenario({ model: 'race', title, expect: { violates: '../p' } }, loaded, out, folder);
  const names = ['first', 'second', 'first', 'second'].map((title) => relative(folder, save(title)));
  expect(names).toEqual(['race-p.json', 'race-p-2.json', 'race-p.json', 'race-p-2.json']);
  const first = join(folder, 'race-p.json');
  expect(await readScenario(first)).toMatchObject({ scenario: { title: 'first' }, loaded: { path: STARTER } });
  expect((await readScenario(save('third', first))).scenario.title).toBe('third');
});

const nested = (depth) => (depth === 0 ? 0 : [nested(depth - 1)]);
const step = (data) => ({ actor: 'a', do: 'b', with: data });

test.each([
  ['Larger than the limit of 16 MB', [step({ text: 'é'.repeat(2 ** 23) })]],
  ['more than the limit of 100000', Array(100_001).fill(step(undefined))],
  ['Nested deeper than the limit', [step({ list: nested(64) })]],
  ['"__proto__" is not allowed', [step(JSON.parse('{ "__proto__": 1 }'))]],
])('what would be refused as %j is not saved', async (cause, steps) => {
  const folder = folderWith();
  const loaded = await loadModel(STARTER);
  expect(() => saveScenario({ model: 'race', steps }, loaded, undefined, folder)).toThrow(cause);
  expect(readdirSync(folder)).toEqual([]);
});

test('a folder gives its scenarios in order, and an empty one is no pass', async () => {
  const names = ['b.json', 'a/c.JSONC', 'a/t.itf.json', 'notes/n.md', '.hidden/x.json', 'node_modules/y.json'];
  const folder = folderWith(Object.fromEntries(names.map((name) => [name, ''])));
  expect(scenarioFiles([folder]).map((file) => relative(folder, file))).toEqual(['a/c.JSONC', 'b.json']);
  await expect(readScenario(scenarioFiles([join(folder, 'notes')])[0])).rejects.toThrow('No scenario');
});

test('a JavaScript model, and what it imports, load where nothing is installed', async () => {
  const folder = folderWith({
    'm.mjs': `import { defineModel } from 'weft-testbed'; import { params } from './p.ts';
      export default defineModel({ name: 'm', params, system: () => ({ actors: {} }), properties: [] });`,
    'p.ts': `import { z } from 'zod'; export const params: object = z.object({ n: z.int().default(7) });`,
  });
  const { model, builtIn } = await loadModel('m.mjs', folder);
  expect([model.params.parse({}), builtIn]).toEqual([{ n: 7 }, false]);
});

test.each([
  ['const a = ;', /m\.ts: Cannot load this model: .*Unexpected token[\s\S]*m\.ts:1:10/],
  ["import './gone.ts';", /Cannot find module '.\/gone.ts'$/],
  ['export const model = {};', /Expected "export default defineModel/],
])('the model %j is refused with its cause', async (source, message) => {
  await expect(loadModel('m.ts', folderWith({ 'm.ts': source }))).rejects.toThrow(message);
});
