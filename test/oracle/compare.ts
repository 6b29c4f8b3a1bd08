import { expect } from 'vitest';
import { Judge } from '../../sim/kernel/judge.ts';
import { systemOf } from '../../sim/machines/assemble.ts';
import { isLiveness } from '../../sim/model/properties.ts';
import { recordTrace } from '../../sim/scenario/record.ts';
import { exhaust } from '../../sim/search/exhaust.ts';
import { Limits } from '../../sim/search/limits.ts';
import { Reductions } from '../../sim/search/reductions.ts';
import { naiveVerdict } from './verdicts.ts';

async function search(system, properties, reduction) {
  const judge = new Judge(system, properties);
  return exhaust(system, judge, new Reductions(reduction, system, judge, {}), new Limits({}));
}

/**
 * Expects the naive graph's state count, and its verdict on each property under each reduction that is not refused.
 * Returns what was seen, as "reduction property verdict", so that a caller can tell that the comparison had teeth.
 */
export async function compareWithNaive(configuration, graph) {
  const system = systemOf(configuration);
  const seen = [];
  expect((await search(system, [], 'none')).search.store.size).toBe(graph.nodes.length);
  for (const property of configuration.properties) {
    const { name } = property;
    const expected = naiveVerdict(graph, property);
    for (const reduction of isLiveness(property) ? ['none'] : ['none', 'partial-order', 'symmetry']) {
      const outcome = await search(system, [property], reduction).catch((error) => {
        if (reduction !== 'symmetry' || !error.message.includes('reduction cannot be used')) throw error;
      });
      let verdict = 'refused';
      if (outcome) {
        const { failure, proven, search } = outcome;
        verdict = failure ? 'violated' : proven.has(name) || search.witnessed.has(name) ? 'holds' : 'inconclusive';
        expect(verdict, `${name} under ${reduction}`).toBe(expected);
        if (!failure && search.store.size < graph.nodes.length) seen.push(`${reduction} saves`);
      }
      if (outcome?.failure) {
        const { steps, loop } = outcome.failure;
        const trace = recordTrace({ ...configuration, judged: [property] }, steps, { loop, system });
        expect([trace.failure, trace.violations[0]?.property], `${name} under ${reduction}`).toEqual([undefined, name]);
        if (loop < steps.length) seen.push('cycle');
      }
      seen.push(`${reduction} ${name} ${verdict}`);
    }
  }
  return seen;
}
