import { check } from '../../../../sim/check/check.ts';
import { thisThread } from '../../../../sim/check/executor.ts';

/** So small that `auto` divides a search of a few hundred states, and its parts again. */
export const TINY = { first: 1, aim: 4000, most: 12_000 };

/** An executor that divides the whole search as it is told to, so that all the searching is done in parts. */
export function halving(configuration, halvings, tamper = (answer, _task) => answer) {
  const executor = thisThread(configuration);
  const division = { halvings, shares: [1, ...halvings.map(() => 1)] };
  const run = async (task, order) =>
    task.part.length === 0 && task.dividing
      ? { division, reduction: { applied: 'none', notes: [] } }
      : tamper(await executor.run(task, order), task);
  return { run };
}

/** Parts of one bucket each, so that the cases of a budget's first spending are as far apart as they can be. */
export const apart = (budget) =>
  Array.from({ length: 31 }, (_, index) => ({ index, budget, spent: 0, buckets: 1 << index }));

export const inParts = (configuration, halvings, options = {}, tamper?) =>
  check(configuration, { probe: false, shrink: false, parts: 2, ...options }, halving(configuration, halvings, tamper));

export const whole = (configuration, options = {}) => check(configuration, { probe: false, shrink: false, ...options });

export const verdictsOf = ({ properties }) =>
  Object.fromEntries(properties.map(({ name, verdict }) => [name, verdict]));
