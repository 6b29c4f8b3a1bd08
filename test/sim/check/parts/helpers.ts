import { check } from '../../../../sim/check/check.ts';
import { thisThread } from '../../../../sim/check/parts/crew.ts';

/** So small that `auto` divides a search of a few hundred states, and its parts again. */
export const TINY = { first: 1, small: 0, aim: 20_000, most: 12_000 };

/** A crew that divides the whole search as it is told to, so that all the searching is done in parts. */
export function halving(configuration, halvings, tamper = (answer, _task) => answer) {
  const crew = thisThread(configuration);
  const division = { halvings, states: [1, ...halvings.map(() => 1)] };
  const search = async (task, order) =>
    task.part.length === 0 && task.divide
      ? { division, reduction: { applied: 'none', notes: [] } }
      : tamper(await crew.search(task, order), task);
  return { isRemote: false, search };
}

/** Parts of one bucket each, so that the cases of a budget's first spending are as far apart as they can be. */
export const apart = (budget) =>
  Array.from({ length: 31 }, (_, index) => ({ index, budget, spent: 0, buckets: 1 << index }));

export const inParts = (configuration, halvings, options = {}, tamper?) =>
  check(configuration, { probe: false, shrink: false, parts: 2, ...options }, halving(configuration, halvings, tamper));

export const whole = (configuration, options = {}) => check(configuration, { probe: false, shrink: false, ...options });

export const verdictsOf = ({ properties }) =>
  Object.fromEntries(properties.map(({ name, verdict }) => [name, verdict]));
