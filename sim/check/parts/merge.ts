import { mergeCoverage } from '../../kernel/coverage/record.ts';
import type { Configuration } from '../../model/configure.ts';
import { isComplete, sumOf } from './standing.ts';
import type { PartResult } from './task.ts';

/** The result of all parts as one. `missing` parts have none, and then nothing is proven. */
export function merge(
  configuration: Configuration,
  results: readonly PartResult[],
  missing: number,
  verdict: Pick<PartResult, 'reduction' | 'failure' | 'stopped' | 'outlook'>,
): PartResult {
  const isCovered =
    missing === 0 &&
    results.length > 0 &&
    !verdict.failure &&
    !verdict.stopped &&
    results.every((result) => isComplete(result) && result.coverage);
  const proven = configuration.judged
    .map(({ name }) => name)
    .filter((name) => isCovered && results.every((result) => result.proven.includes(name)));
  const cutOff = new Map<string, number>();
  for (const [name, states] of results.flatMap((result) => result.cutOff))
    cutOff.set(name, (cutOff.get(name) ?? 0) + states);
  return {
    states: sumOf(results, ({ states }) => states),
    transitions: sumOf(results, ({ transitions }) => transitions),
    depth: Math.max(0, ...results.map(({ depth }) => depth)),
    largestGroup: Math.max(0, ...results.map(({ largestGroup = 0 }) => largestGroup)) || undefined,
    proven,
    witnessed: [...new Set(results.flatMap(({ witnessed }) => witnessed))],
    cutOff: [...cutOff],
    notes: [...new Set(results.flatMap(({ notes }) => notes))],
    coverage: verdict.failure ? undefined : mergeCoverage(results.flatMap((result) => result.coverage ?? [])),
    ...verdict,
  };
}
