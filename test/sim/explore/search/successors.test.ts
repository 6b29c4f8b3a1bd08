import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Successors } from '../../../../sim/explore/search/successors.ts';

function reachable(graph, from, avoided = []) {
  const found = new Set(graph[from]);
  for (const state of found) if (!avoided.includes(state)) for (const next of graph[state]) found.add(next);
  return found;
}

test('the states found lie on cycles, and no cycle avoids them all', () => {
  const graphs = fc.array(fc.array(fc.nat(6), { maxLength: 2 }), { minLength: 7, maxLength: 7 });
  const holds = fc.property(graphs, (graph) => {
    const successors = new Successors();
    successors.targets.push(0);
    for (const targets of graph) {
      for (const target of targets) successors.targets.push(target);
      successors.close(successors.targets.length, false);
    }
    const found = successors.onCycles();
    for (const state of [0, ...reachable(graph, 0)]) {
      expect(reachable(graph, state, found.includes(state) ? [] : found).has(state)).toBe(found.includes(state));
    }
  });
  fc.assert(holds, { seed: 1, numRuns: 300 });
});
