import { describe, expect, test } from 'vitest';
import { check } from '../../../sim/api.ts';
import { blocksOf, modelFrom } from './manual.ts';

const blocks = { ...blocksOf('docs/guides/crdt.md'), ...blocksOf('models/kit/README.md') };
const repair = blocks['or-set.model.ts'].replace(/ {2}compact:.*\n/, blocks['in or-set.model.ts']);
const set = await modelFrom(blocks, 'or-set.model.ts');
const repaired = await modelFrom({ ...blocks, 'or-set.model.ts': repair }, 'or-set.model.ts');
const map = await modelFrom(blocks, 'map.model.ts');

const verdictAt = async (model, params) => (await check(model, { params, probe: false, shrink: false })).verdict;
// Below the defaults, so that so many searches stay quick.
const verdict = (model, params) => verdictAt(model, { edits: 2, faults: [], ...params });

test('the examples hold at the defaults, where a restart shows the lost clock', async () => {
  for (const model of [set, repaired, map]) expect(await verdictAt(model, {})).toBe('holds');
  expect(await verdictAt(map, { savesClock: false })).toBe('violated');
});

describe('the set', () => {
  test.each([
    [{}, 'holds', 'holds'],
    [{ delivery: 'fifo' }, 'holds', 'holds'],
    [{ delivery: 'unordered' }, 'violated', 'holds'],
    [{ delivery: 'unordered', certification: 'stability' }, 'holds', 'holds'],
    [{ delivery: 'unordered', certification: 'none' }, 'violated', 'violated'],
    [{ faults: ['duplicate'] }, 'violated', 'violated'],
    [{ leaves: 1 }, 'holds', 'holds'],
  ])('at %j: %s, and once repaired: %s', async (params, before, after) => {
    expect([await verdict(set, params), await verdict(repaired, params)]).toEqual([before, after]);
  });

  test('FIFO links reorder too, given a third replica', async () => {
    const params = { delivery: 'fifo', replicas: 3 };
    expect([await verdict(set, params), await verdict(repaired, params)]).toEqual(['violated', 'holds']);
  });

  test('its bug is explained', async () => {
    const { properties, counterexample } = await check(set, {
      params: { delivery: 'unordered' },
      only: ['reads-identical'],
    });
    expect(properties[0].explanation).toMatch(/^[AB] reads \["x"\], but its twin reads \[\]\.$/);
    expect(counterexample.steps).toHaveLength(10);
  });
});

test.each([
  [{ faults: ['crash'] }, 'holds'],
  [{ leaves: 1 }, 'holds'],
  [{ faults: ['crash'], savesClock: false }, 'violated'],
  [{ joins: 1, replicas: 1 }, 'holds'],
  [{ joins: 1, replicas: 1, edits: 3, savesClock: false }, 'violated'],
  [{ flaws: ['ignore-in-flight'] }, 'violated'],
  [{ certification: 'undeclared' }, 'violated'],
  [{ certification: 'lamport-horizon' }, 'violated'],
  [{ certification: 'evict' }, 'violated'],
  [{ certification: 'stability' }, 'holds'],
  [{ flaws: ['keep-everything'] }, 'inconclusive'],
])('the map at %j: %s', async (params, expected) => {
  expect(await verdict(map, params)).toBe(expected);
});
