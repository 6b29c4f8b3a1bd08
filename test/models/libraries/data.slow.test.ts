import { describe, expect, test } from 'vitest';
import { loroAdapter } from '../../../models/libraries/adapters/loro.ts';
import automerge from '../../../models/libraries/automerge.model.ts';
import { defineLibraryModel } from '../../../models/libraries/index.ts';
import loro from '../../../models/libraries/loro.model.ts';
import yjs from '../../../models/libraries/yjs.model.ts';
import { check, replay, shrink, simulate } from '../../../sim/api.ts';
import { ADAPTERS } from './libraries.ts';

const verdict = async (model, params) => (await check(model, { params, probe: false, shrink: false })).verdict;
const withYjs = (changes) => defineLibraryModel({ name: 'changed', load: () => ({ ...ADAPTERS[0][1], ...changes }) });

describe.each([yjs, loro, automerge])('$name', (model) => {
  test('edits nested maps and lists', async () => {
    const steps = [
      ['set', { path: [], key: 'k', value: [] }],
      ['add', { path: ['k'], index: 0, value: {} }],
      ['add', { path: ['k'], index: 0, value: 5 }],
      ['set', { path: ['k', 1], key: 'l', value: 7 }],
      ['set', { path: [], key: 'l', value: 9 }],
      ['remove', { path: ['k'], index: 0 }],
      ['unset', { path: [], key: 'l' }],
    ].map(([kind, data]) => ({ actor: 'A', do: kind, with: data }));
    const params = { edits: 7, keys: ['k', 'l'], operations: ['set', 'unset', 'add', 'remove'] };
    const { final, problem } = await replay(model, { model: model.name, params, steps });
    expect(problem).toBeUndefined();
    expect(final.A.data).toEqual({ subject: { k: [{ l: 7 }] }, twin: { k: [{ l: 7 }] } });
  });

  test.each([
    { operations: ['set', 'unset'], depth: 0 },
    { text: 'a', edits: 1, operations: ['delete'], faults: ['crash'] },
    { text: 'a', edits: 1, operations: ['delete'], leaves: 1 },
  ])('holds at %j', async (params) => {
    expect(await verdict(model, params)).toBe('holds');
  });

  test('keeps an update that came early through a cut, unless it is Loro', async () => {
    const params = { text: 'a', operations: ['insert', 'delete'], delivery: 'unordered' };
    expect(await verdict(model, { ...params, cuts: 0 })).toBe('holds');
    expect(await verdict(model, params)).toBe(model === loro ? 'violated' : 'holds');
  });

  test('nested runs find nothing', async () => {
    expect((await simulate(model, { preset: 'nested', runs: 5 })).counterexample).toBeUndefined();
  });
});

test('a snapshot that loses the text is found by a restart and by a join', async () => {
  const model = withYjs({ load: (_, options) => ADAPTERS[0][1].create(options) });
  for (const params of [{ faults: ['crash'] }, { joins: 1 }]) {
    expect(await verdict(model, { edits: 0, cuts: 0, ...params })).toBe('violated');
  }
});

test('shrinking keeps what the library threw', async () => {
  const edit = (document, change) => {
    if (change.kind === 'delete') throw new Error(document.getText('text').length > 3 ? 'Panic' : 'Refused');
    return ADAPTERS[0][1].edit(document, change);
  };
  const insert = { actor: 'A', do: 'insert', with: { at: 0, text: 'x' } };
  const steps = [insert, insert, insert, { actor: 'A', do: 'delete', with: { from: 0, to: 1 } }];
  const model = withYjs({ edit });
  const shrunk = await shrink(model, { model: 'changed', params: { edits: 4 }, steps });
  expect(shrunk.steps).toHaveLength(3);
  expect((await replay(model, shrunk)).final.A.failure).toBe('Panic');
});

test('what an adapter or a version lacks is named', async () => {
  await expect(verdict(withYjs({ editData: undefined }), { operations: ['set'] })).rejects.toThrow(
    'editData and readData',
  );
  const library = { ...(await import('loro-crdt')), decodeImportBlobMeta: undefined };
  expect(() => loroAdapter(library)).toThrow("does not fit Weft's adapter: it lacks decodeImportBlobMeta");
});
