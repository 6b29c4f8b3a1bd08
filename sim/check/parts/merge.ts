import { systemOf } from '../../actors/xstate/assemble.ts';
import { coverageOf } from '../../explore/search/coverage.ts';
import { Judge } from '../../kernel/judge.ts';
import type { Configuration } from '../../model/configure.ts';
import { absorb } from './sightings.ts';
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
    results.every((result) => isComplete(result) && result.sightings);
  const proven = configuration.judged
    .map(({ name }) => name)
    .filter((name) => isCovered && results.every((result) => result.proven.includes(name)));
  const cutOff = new Map<string, number>();
  for (const [name, states] of results.flatMap((result) => result.cutOff))
    cutOff.set(name, (cutOff.get(name) ?? 0) + states);
  const judge = verdict.failure ? undefined : new Judge(systemOf(configuration), configuration.judged);
  const sightings = results.flatMap((result) => result.sightings ?? []);
  return {
    states: sumOf(results, ({ states }) => states),
    transitions: sumOf(results, ({ transitions }) => transitions),
    depth: Math.max(0, ...results.map(({ depth }) => depth)),
    largestGroup: Math.max(0, ...results.map(({ largestGroup = 0 }) => largestGroup)) || undefined,
    proven,
    witnessed: [...new Set(results.flatMap(({ witnessed }) => witnessed))],
    cutOff: [...cutOff],
    notes: [...new Set(results.flatMap(({ notes }) => notes))],
    coverage: judge && coverageOf(judge, proven, absorb(judge, sightings)),
    ...verdict,
  };
}
