import type { Job } from '../../check/simulate.ts';
import { type Range, type Recipe, Runner } from '../../explore/random/runner.ts';
import type { RunSummary } from '../../explore/random/tally.ts';
import { configure } from '../../model/configure.ts';
import type { AnyModel, Params } from '../../model/model.ts';

/** A range of runs, as JSON for another thread or machine. */
export interface Task {
  readonly params: Params;
  readonly judged: readonly string[];
  readonly recipe: Recipe;
  readonly range: Range;
}

export function taskOf({ configuration, recipe }: Job, range: Range): Task {
  return { params: configuration.params, judged: configuration.judged.map(({ name }) => name), recipe, range };
}

// Tasks come in long series for one configuration, and a runner's memo is worth keeping between them.
let latest: { model: AnyModel; key: string; runner: Runner } | undefined;
const prepared = new WeakSet<AnyModel>();

export async function perform(model: AnyModel, { params, judged, recipe, range }: Task): Promise<RunSummary[]> {
  if (!prepared.has(model)) await model.prepare?.();
  prepared.add(model);
  const key = JSON.stringify([params, judged]);
  if (latest?.model !== model || latest.key !== key) {
    const configuration = configure(model, { params });
    const runner = new Runner({
      ...configuration,
      judged: configuration.properties.filter(({ name }) => judged.includes(name)),
    });
    latest = { model, key, runner };
  }
  return [...latest.runner.outcomes(recipe, range)];
}

/** Cuts a range up. `size` is asked anew for each piece. */
export function* pieces({ first, last }: Range, size: () => number): Generator<Range> {
  while (first <= last) {
    const piece = { first, last: Math.min(last, first + size() - 1) };
    yield piece;
    first = piece.last + 1;
  }
}

/** Up to `count` more pieces. */
export function take(ranges: Iterator<Range, undefined>, count: number): Range[] {
  return Array.from({ length: count }, () => ranges.next().value).filter((range) => range !== undefined);
}
