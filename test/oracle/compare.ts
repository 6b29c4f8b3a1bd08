import { expect } from 'vitest';
import { Prover } from '../../sim/explore/search/prove.ts';
import { Limits } from '../../sim/explore/search/space/limits.ts';
import { isLasting } from '../../sim/model/network.ts';
import { isLiveness } from '../../sim/model/properties.ts';
import { recordTrace } from '../../sim/trace/record.ts';
import { naiveSearch } from './naive.ts';
import { naiveVerdict } from './verdicts.ts';

async function search(configuration, judged, reduction) {
  const prover = new Prover({ ...configuration, judged }, reduction, new Limits({}));
  return prover.prove();
}

/**
 * Expects the naive graph's state count, and its verdict on each property under each reduction that is not refused.
 * Returns what was seen, as "reduction property verdict", so that a caller can tell that the comparison had teeth.
 */
export async function compareWithNaive(configuration, graph) {
  const seen = [];
  expect((await search(configuration, [], 'none')).search.store.size).toBe(graph.nodes.length);
  const judgedOn = isLasting(graph.system.network)
    ? naiveSearch(configuration, undefined, { marksArrivals: true })
    : graph;
  for (const property of configuration.properties) {
    const { name } = property;
    const expected = naiveVerdict(judgedOn, property);
    for (const reduction of isLiveness(property) ? ['none'] : ['none', 'partial-order', 'symmetry']) {
      const outcome = await search(configuration, [property], reduction).catch((error) => {
        if (reduction !== 'symmetry' || !error.message.includes('reduction cannot be used')) throw error;
      });
      let verdict = 'refused';
      if (outcome) {
        const { failure, proven, search } = outcome;
        verdict = failure ? 'violated' : proven.has(name) || search.witnessed.has(name) ? 'holds' : 'inconclusive';
        expect(verdict, `${name} under ${reduction}`).toBe(expected);
        if (!failure && search.store.size < graph.nodes.length) seen.push(`${reduction} saves`);
        if (outcome.judge.metSpentBudget) seen.push('spent budget');
      }
      if (outcome?.failure) {
        const { steps, loop } = outcome.failure;
        const trace = recordTrace({ ...configuration, judged: [property] }, steps, { loop });
        expect([trace.failure, trace.violations[0]?.property], `${name} under ${reduction}`).toEqual([undefined, name]);
        if (loop < steps.length) seen.push('cycle');
        for (const step of steps) seen.push(`step ${step.do}`);
      }
      seen.push(`${reduction} ${name} ${verdict}`);
    }
  }
  return seen;
}
