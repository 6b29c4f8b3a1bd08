import type { SignalTotals } from '../model/model.ts';

/** All that a report needs of one run, as JSON. Its steps stay behind: a run can be made again from its number. */
export interface Outcome {
  steps: number;
  /** Properties, in the order of their breaking. */
  violated: string[];
  witnessed: string[];
  signals: SignalTotals;
  /** Whether it came to rest, so that liveness could be judged. */
  rested: boolean;
  /** The model threw before any property broke. */
  threw?: true;
}

export function addToTotals(totals: SignalTotals, name: string, count: number, sum: number, max: number): void {
  if (!Object.hasOwn(totals, name)) totals[name] = { count: 0, sum: 0, max };
  const total = totals[name];
  total.count += count;
  total.sum += sum;
  total.max = Math.max(total.max, max);
}
