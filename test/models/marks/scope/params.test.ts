import { expect, test } from 'vitest';
import model from '../../../../models/marks/marks.model.ts';
import { configure } from '../../../../sim/model/configure.ts';

test.each([
  [{ flaws: ['no-dedupe'] }, 'needs the fault duplicate'],
  [{ flaws: ['window-ignores-declared'] }, 'needs pairDrop'],
  [{ workload: 'note', certification: 'stability' }, 'needs a certifier'],
  [{ text: '😀'.repeat(65) }, 'at most 64 characters'],
  [{ markTypes: ['bold', 'bold'] }, 'each type once'],
  [{ pairDrop: { windw: false } }, 'window'],
  [{ pairDrop: { window: 'adds' } }, 'reachable'],
  [{ flaws: ['reanchor-leftwards'] }, 'needs the policy reanchor'],
  [{ tombstones: 'standing-add' }, 'needs spans=peritext'],
  [{ spans: 'peritext', sides: 'inner' }, 'decides its sides'],
  [{ flaws: ['no-retry'] }, 'needs the fault certifier-crash'],
  [{ faults: ['certifier-crash'], leaves: 1 }, 'no joins or leaves'],
  [{ faults: ['certifier-crash'], certification: 'stability' }, 'needs the certification barrier'],
  [{ inserts: 1e9 }, 'inserts'],
])('refuses %j', (params, message) => {
  expect(() => configure(model, { params })).toThrow(message);
});

test('guards that are not named stay on', () => {
  const { params } = configure(model, { params: { pairDrop: { window: false } } });
  expect(params.pairDrop).toEqual({ settled: true, window: false, shadow: true });
});

test('simpler parameters are valid, and keep the design under test', () => {
  const design = { policy: 'reanchor', certification: 'evict', flaws: ['no-dedupe'] };
  const { params } = configure(model, { preset: 'wide', params: { ...design, faults: ['duplicate', 'crash'] } });
  const simpler = model.simpler(params);
  expect(simpler).toContainEqual({ ...params, replicas: 2 });
  expect(simpler).toContainEqual({ ...params, faults: ['duplicate'] });
  expect(simpler).not.toContainEqual(params);
  for (const candidate of simpler) expect(configure(model, { params: candidate }).params).toMatchObject(design);
});
