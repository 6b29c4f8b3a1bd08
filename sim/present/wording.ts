import type { Progress, PropertyReport, Report } from '../model/report.ts';
import { count } from './printable.ts';

// What a report says, for the terminal and the viewer alike. They only lay it out.

export const PHASES: Record<Progress['phase'], string> = {
  probe: 'Probing',
  search: 'Searching',
  simulate: 'Simulating',
  shrink: 'Shrinking',
};

/** How one property came out. */
export function standing({ kind, verdict, runs }: PropertyReport, report: Report): string {
  const inRuns = runs ? ` in ${count(runs, 'run')}` : '';
  if (kind === 'sometimes') {
    if (verdict === 'holds') return `witnessed${inRuns}`;
    return report.bound || report.verdict === 'violated' ? 'not witnessed so far' : 'no witness';
  }
  if (verdict === 'violated') return `violated${inRuns}`;
  return { holds: 'holds', 'not-found': 'no violation found', inconclusive: 'undecided' }[verdict];
}

/** What was done, as a sentence. A report on a shrunk file has none. */
export function effort({ states, transitions, depth, foundBy, runs, failedRuns, steps, seed }: Report): string[] {
  if (foundBy === 'probe') return ['Found by the random probe, before the search.'];
  if (states !== undefined) {
    return [`Searched ${count(states, 'state')} and ${count(transitions ?? 0, 'transition')}, to depth ${depth}.`];
  }
  if (runs === undefined) return [];
  const failed = `${(failedRuns ?? 0).toLocaleString('en')} failed`;
  return [`Made ${count(runs, 'run')} (${count(steps ?? 0, 'step')}) from seed ${seed}; ${failed}.`];
}

/** The reduction that applied, and then its notes. */
export function reductionOf({ reduction }: Report): string[] {
  return reduction ? [`Reduction: ${reduction.applied}.`, ...reduction.notes] : [];
}

/** What to know before trusting the verdict. */
export function caveats({ neverFired, bound, notes = [] }: Report): string[] {
  if (!neverFired?.length) return notes;
  return [`${bound ? 'Not fired so far' : 'Never fired'}: ${neverFired.join(', ')}.`, ...notes];
}

export function counterexampleIn(steps: number, { shrunkFrom = 0 }: Report): string {
  return `Counterexample in ${count(steps, 'step')}${shrunkFrom > steps ? `, shrunk from ${shrunkFrom}` : ''}`;
}

/** What follows the verdict and a colon. */
export function conclusion({ verdict, reason, properties }: Report): string {
  if (verdict === 'holds') return 'the search is complete.';
  if (verdict === 'not-found') return 'no run failed, which is evidence and not proof.';
  if (verdict === 'inconclusive') return reason ?? 'nothing was decided.';
  const violated = properties.filter((property) => property.verdict === 'violated');
  return `${violated.map(({ name }) => name).join(', ')}.`;
}
