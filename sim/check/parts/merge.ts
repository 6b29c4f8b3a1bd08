import { mergeCoverage } from '../../kernel/coverage/record.ts';
import { isComplete, type SearchResult } from '../result.ts';
import { type Entry, statesExpectedIn, statesIn, sumOf } from './batch.ts';

/** The results of all parts as one. If one has none, or `halted` says why the search ended early, nothing is proven. */
export function merge(entries: readonly Entry[], halted: SearchResult['stopped']): SearchResult {
  const results = entries.flatMap(({ result }) => result ?? []);
  const failure = results.find((result) => result.failure)?.failure;
  const stopped = failure ? undefined : (halted ?? results.find((result) => result.stopped)?.stopped);
  const isProven = (name: string): boolean =>
    entries.every(
      ({ result }) => result?.proven.includes(name) && !result.stopped && (result.coverage || result.failure),
    );
  const cutOff = new Map<string, number>();
  for (const [name, states] of results.flatMap((result) => result.cutOff)) {
    cutOff.set(name, (cutOff.get(name) ?? 0) + states);
  }
  const done = entries.filter(({ result }) => isComplete(result));
  const endedEarly = entries.length > 1 && done.length < entries.length;
  const expected = statesExpectedIn(entries);
  const outlooks = results.flatMap(({ outlook }) => outlook ?? []);
  const sized = entries.length > 1 ? { growing: [], states: expected } : outlooks[0];
  return {
    states: sumOf(results, ({ states }) => states),
    transitions: sumOf(results, ({ transitions }) => transitions),
    depth: Math.max(0, ...results.map(({ depth }) => depth)),
    largestGroup: Math.max(0, ...results.map(({ largestGroup = 0 }) => largestGroup)) || undefined,
    reduction: results[0]?.reduction ?? { applied: 'none', notes: [] },
    proven: results[0]?.proven.filter(isProven) ?? [],
    witnessed: [...new Set(results.flatMap(({ witnessed }) => witnessed))],
    cutOff: [...cutOff],
    notes: [...new Set(results.flatMap(({ notes }) => notes))],
    failure,
    ...(entries.length === 1 && { preemptions: results[0]?.preemptions, busiestLine: results[0]?.busiestLine }),
    stopped,
    coverage: failure ? undefined : mergeCoverage(results.flatMap(({ coverage }) => coverage ?? [])),
    parts: entries.length,
    ...(endedEarly && { partsDone: done.length }),
    ...(halted && !failure && { outlook: outlooks.find(({ growing }) => growing.length > 0) ?? sized }),
    ...(halted && !failure && endedEarly && { shareDone: sumOf(done, statesIn) / expected }),
  };
}
