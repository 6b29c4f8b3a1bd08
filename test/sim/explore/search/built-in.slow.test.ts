import { expect, test } from 'vitest';
import { configure } from '../../../../sim/model/configure.ts';
import { loadModel } from '../../../../sim/node/models.ts';
import { compareWithNaive } from '../../../oracle/compare.ts';
import { naiveSearch } from '../../../oracle/naive.ts';

const seen = new Set();
const presets = (model, names) => names.split(' ').map((preset) => [model, { preset }]);

test.each([
  ['two-phase', {}],
  ...presets('two-phase', 'early-commit silent-decision'),
  ...presets('marks', 'smoke silent-replica'),
  ...presets('snapshots', 'rfc-workspace sweep-and-publish same-stamp boot-and-publish overlapping-writers'),
  ...presets('snapshots', 'guard-refuses boot-outrun rotation-swept co-residents sweep-and-serve weak-evidence'),
  ...presets('snapshots', 'containment tied-cutoffs'),
])('every search agrees with the naive one on %s %j', async (name, selection) => {
  const configuration = configure((await loadModel(name)).model, selection);
  for (const outcome of await compareWithNaive(configuration, naiveSearch(configuration))) seen.add(outcome);
});

test('those comparisons met violations, and reductions that leave states out', () => {
  const wanted = ['partial-order saves', 'symmetry saves', 'symmetry consistent violated', 'none decided violated'];
  expect(wanted.filter((outcome) => !seen.has(outcome))).toEqual([]);
});
