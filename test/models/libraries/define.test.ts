import { expect, test, vi } from 'vitest';
import { defineLibraryModel } from '../../../models/libraries/index.ts';
import { configure } from '../../../sim/model/configure.ts';
import type { AnyModel } from '../../../sim/model/model.ts';

const loaded = vi.hoisted((): string[] => []);
vi.mock('yjs', (original) => loaded.push('yjs') && original());
vi.mock('loro-crdt', (original) => loaded.push('loro') && original());
vi.mock('@automerge/automerge', (original) => loaded.push('automerge') && original());

test('a model is described without its library, and loads only its own', async () => {
  const names = ['yjs', 'loro', 'automerge'];
  const models: AnyModel[] = [];
  for (const name of names) models.push((await import(`../../../models/libraries/${name}.model.ts`)).default);
  for (const model of models) expect(configure(model).judged.map(({ name }) => name)).toContain('reads-identical');
  expect(() => models[0].system(configure(models[0]).params)).toThrow('await model.prepare()');
  for (const [index, model] of models.entries()) {
    expect(loaded).toEqual(names.slice(0, index));
    await model.prepare?.();
  }
  expect(loaded).toEqual(names);
});

test('a missing package is named, with the command that installs it', async () => {
  const absent = 'absent-crdt';
  const model = defineLibraryModel({ name: 'absent', package: absent, load: () => import(absent) });
  await expect(model.prepare?.()).rejects.toThrow(
    'Model absent needs the package absent-crdt. Install it: npm install --save-dev absent-crdt',
  );
});

test('any other failure to load is not blamed on a missing package', async () => {
  const model = defineLibraryModel({ name: 'bad', package: 'bad', load: () => Promise.reject(new Error('No wasm')) });
  await expect(model.prepare?.()).rejects.toThrow('No wasm');
});

test("a user's adapter is restarted and judged on convergence in the end by default", () => {
  const { params, judged } = configure(defineLibraryModel({ name: 'mine', load() {} }));
  expect(params.faults).toEqual(['crash']);
  expect(judged.map(({ name }) => name)).toContain('eventually-converges');
});
