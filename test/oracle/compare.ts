import { expect } from 'vitest';
import { Checker } from '../../sim/check/checker.ts';
import { Limits } from '../../sim/explore/search/space/limits.ts';
import { isDuplicating } from '../../sim/model/network.ts';
import { isLiveness } from '../../sim/model/properties.ts';
import { recordTrace } from '../../sim/trace/record.ts';
import { naiveSearch } from './naive.ts';
import { naiveVerdict } from './verdicts.ts';

async function search(configuration, judged, reduction) {
  return new Checker({ ...configuration, judged }, reduction, new Limits({})).search();
}

/**
 * Expects the naive graph's state count, and its verdict on each property under each reduction that is not refused.
 * Returns what was seen, as "reduction property verdict", so that a caller can tell that the comparison had teeth.
 */
export async function compareWithNaive(configuration, graph) {
  const seen = [];
  expect((await search(configuration, [], 'none')).walk.store.size).toBe(graph.nodes.length);
  const judgedOn = isDuplicating(graph.system.network)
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
        const { failure, proven, walk } = outcome;
        verdict = failure ? 'violated' : proven.has(name) || walk.witnessed.has(name) ? 'holds' : 'inconclusive';
        expect(verdict, `${name} under ${reduction}`).toBe(expected);
        if (!failure && walk.store.size < graph.nodes.length) seen.push(`${reduction} saves`);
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
