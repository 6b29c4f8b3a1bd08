import { expect, test } from 'vitest';
import model from '../../../models/snapshots/snapshots.model.ts';
import { configure } from '../../../sim/model/configure.ts';

const sweep = { role: 'sweep' };

test.each([
  [{ processes: [sweep, { role: 'sweeper' }] }, /processes\[1\]\.role.*sweep/s],
  [{ processes: [{ role: 'pull', actor: 'a' }] }, /processes\[0\]\.cutoff.*needs "cutoff"/s],
  [{ processes: [{ role: 'boot' }] }, /processes\[0\]\.actor.*needs "actor"/s],
  [{ processes: [{ role: 'prune' }] }, /processes\[0\]\.path.*needs "path"/s],
  [{ processes: [{ ...sweep, cutoff: { a: 1 } }] }, /processes\[0\]\.cutoff.*no use/s],
  [{ processes: [{ role: 'boot', actor: '../a' }] }, /processes\[0\]\.actor/],
  [{ processes: [sweep, { ...sweep, name: 'P' }] }, /processes\[1\]\.name.*"P"/s],
  [{ processes: [{ ...sweep, name: 'directory' }] }, /processes\[0\]\.name/],
  [{ processes: Array(17).fill(sweep) }, /processes.*16/s],
  [{ files: [{ name: 'snap-a.bin' }, { name: './snap-a.bin' }] }, /files\[1\]\.name.*"snap-a.bin"/s],
  [{ files: [{ name: '..' }] }, /files\[0\]\.name/],
  [{ files: [{ name: 'snap-a.bin', cutoff: { a: -1 } }] }, /files\[0\]\.cutoff\.a/],
  [{ files: [{ name: 'snap-a.bin', age: 3 }] }, /files\[0\].*age/s],
  [{ log: Array(2).fill({ actor: 'a', hlc: 1 }) }, /log\[1\].*"a:1"/s],
  [{ processes: [{ role: 'boot', actor: 'a', runs: 'forever' }] }, /processes\[0\]\.runs.*number of runs/s],
  [{ processes: [{ ...sweep, runs: 0 }] }, /processes\[0\]\.runs/],
  [{ faults: ['flood'] }, /faults\[0\]/],
])('%j is refused with its place', (params, message) => {
  expect(() => configure(model, { params })).toThrow(message);
});

test('the default log goes only with the default cast', () => {
  expect(configure(model).params.log).toHaveLength(4);
  expect(configure(model, { params: { processes: [sweep] } }).params.log).toEqual([]);
});

test.each(Object.keys(model.presets))('the settled parameters of %s settle to themselves', (preset) => {
  const { params } = configure(model, { preset });
  expect(configure(model, { params: JSON.parse(JSON.stringify(params)) }).params).toEqual(params);
});
