import fc from 'fast-check';
import { expect, test } from 'vitest';
import { configure } from '../../../../sim/model/configure.ts';
import { compareWithNaive } from '../../../oracle/compare.ts';
import { designs, modelOf } from '../../../oracle/generated.ts';
import { naiveSearch } from '../../../oracle/naive.ts';

const numRuns = Number(process.env.WEFT_SYSTEMS ?? 200);
const seed = Number(process.env.WEFT_SEED ?? 1);

test('every search agrees with the naive one on generated systems', { timeout: numRuns * 6000 }, async () => {
  const seen = new Set();
  const agrees = fc.asyncProperty(designs, async (design) => {
    const configuration = configure(modelOf(design));
    const graph = naiveSearch(configuration, 250);
    fc.pre(graph.complete && graph.nodes.length > 3);
    for (const outcome of await compareWithNaive(configuration, graph)) seen.add(outcome);
  });
  await fc.assert(agrees, { seed, numRuns, endOnFailure: true });

  const both = (names, verdicts) => names.flatMap((name) => verdicts.map((verdict) => `${name} ${verdict}`));
  const safety = [
    ...both(['each', 'some', 'pair', 'system', 'never', 'no-deadlock'], ['holds', 'violated']),
    ...both(['all', 'one', 'differ', 'happens'], ['holds', 'inconclusive']),
  ];
  const wanted = [
    ...both(['none', 'partial-order', 'symmetry'], safety),
    ...both(['none eventually', 'none leads-to'], ['holds', 'violated']),
    ...['symmetry each refused', 'symmetry no-deadlock refused', 'symmetry saves', 'partial-order saves', 'cycle'],
    ...['spent budget', 'step after', 'step resolve', 'step reject'],
  ];
  expect(wanted.filter((outcome) => !seen.has(outcome))).toEqual([]);
});
