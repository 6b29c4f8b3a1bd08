import { count } from '../model/printable.ts';
import type { Growth, Progress, PropertyReport, ReductionReport, Report, Scope } from '../model/report.ts';

// What a report says, for the terminal and the viewer alike. They only lay it out.

export const PHASES: Record<Progress['phase'], string> = {
  probe: 'Probing',
  search: 'Searching',
  simulate: 'Simulating',
  shrink: 'Shrinking',
};

/** How one property came out. */
export function propertyVerdict({ kind, verdict, runs }: PropertyReport, report: Report): string {
  const inRuns = runs ? ` in ${count(runs, 'run')}` : '';
  if (kind === 'sometimes') {
    if (verdict === 'holds') return `witnessed${inRuns}`;
    return report.bound || (report.verdict === 'violated' && !report.neverFired)
      ? 'not witnessed so far'
      : 'no witness';
  }
  if (verdict === 'violated') return `violated${inRuns}`;
  return { holds: 'holds', 'not-found': 'no violation found', inconclusive: 'undecided' }[verdict];
}

/** Under partial-order reduction, each stored state stands for several. */
function searched({ states = 0, transitions = 0, depth, largestGroup = 1 }: Report): string {
  const rest = `${count(transitions, 'transition')}, to depth ${depth}`;
  if (largestGroup === 1) return `Searched ${count(states, 'state')} and ${rest}.`;
  if (states === 1) return `Searched ${count(largestGroup, 'state')}, and had to store only one.`;
  const each = `Each stands for up to ${count(largestGroup, 'state')}, all of which were checked.`;
  return `Searched ${count(states, 'stored state')} and ${rest}. ${each}`;
}

export const percent = (share: number): string => `${(share * 100).toFixed(share < 0.1 ? 1 : 0)}%`;

function partsOf({ parts = 1, partsDone, shareDone }: Report): string[] {
  if (parts === 1) return [];
  const share = shareDone === undefined ? '' : `, about ${percent(shareDone)} of the states`;
  const done = partsDone === undefined ? '' : ` Done: ${count(partsDone, 'part')}${share}.`;
  return [`The search was split into ${count(parts, 'part')}. They overlap, and these counts are their sums.${done}`];
}

function growthIn({ actor, field, values, fedBy }: Growth): string {
  const steps = fedBy.map(
    ({ actor: whose, do: kind, budget }) =>
      `${whose}'s "${kind}" (${budget === undefined ? 'no budget' : `budget "${budget}"`})`,
  );
  const place = field === undefined ? `the inbox of ${actor}` : `"${field}" of ${actor}`;
  return `Still growing: ${place}, with ${count(values, 'value')} so far, fed by ${steps.join(', ')}.`;
}

/** Why a search did not end, and what to do next. */
export function outlookSentences({ outlook, bound, parts = 1 }: Report): string[] {
  if (!outlook) return [];
  const { growing, states, atLeast } = outlook;
  if (growing.length > 0) {
    const isBudgeted = growing.every(({ fedBy }) => fedBy.every(({ budget }) => budget !== undefined));
    const advice = isBudgeted
      ? 'Lower those budgets, or simulate the model.'
      : 'The space may have no end. Give those steps a budget, bound the value with a guard or a constraint, or simulate the model.';
    return [...growing.map(growthIn), advice];
  }
  const rounded = states?.toLocaleString('en', {
    maximumSignificantDigits: 2,
    roundingMode: atLeast ? 'floor' : 'halfExpand',
  } as Intl.NumberFormatOptions);
  const size = states === undefined ? '' : `, with ${atLeast ? 'at least' : 'roughly'} ${rounded} states to store`;
  const next = bound === 'interrupt' ? 'Give it longer' : `Raise ${bound}`;
  const resuming = parts > 1 ? ' (--resume FILE keeps the parts that are done)' : '';
  return [`Nothing keeps growing: the space looks finite${size}. ${next}${resuming}, or lower the model's scope.`];
}

/** How much a program's search that was cut short has shown, and what made it large. */
function gradeOf({ bound, preemptions, busiestLine }: Report): string[] {
  const grade = `The search is complete up to ${count(preemptions ?? 0, 'preemption')}: no such run violates anything.`;
  const advice = `The steps asked for at ${busiestLine} multiply the states most. Make fewer of them at once, or set max-preemptions.`;
  return [...(bound && preemptions !== undefined ? [grade] : []), ...(busiestLine ? [advice] : [])];
}

/** What was done, as a sentence. A report on a shrunk file has none. */
export function effort(report: Report): string[] {
  const { states, depth, foundBy, runs, failedRuns, steps, seed } = report;
  const probed = foundBy === 'probe' ? ['Found by the probe: a few random runs that come before the search.'] : [];
  if (states !== undefined) return depth === undefined ? probed : [...probed, searched(report), ...partsOf(report)];
  if (runs === undefined) return [];
  const failed = `${(failedRuns ?? 0).toLocaleString('en')} failed`;
  return [`Made ${count(runs, 'run')} (${count(steps ?? 0, 'step')}) from seed ${seed}; ${failed}.`];
}

const REDUCTION_GAINS: Record<ReductionReport['applied'], string> = {
  none: 'so every state is stored',
  symmetry: 'so states that differ only in which actor is which count as one',
  'partial-order': 'so steps that cannot affect each other are not tried in every order',
};

/** The reduction that applied, and then its notes. */
export function reductionOf({ reduction }: Report): string[] {
  return reduction
    ? [`Reduction: ${reduction.applied}, ${REDUCTION_GAINS[reduction.applied]}.`, ...reduction.notes]
    : [];
}

/** What to know before trusting the verdict. */
export function caveats(report: Report): string[] {
  const { neverFired, bound } = report;
  const notes = [...(report.notes ?? []), ...outlookSentences(report), ...gradeOf(report)];
  if (!neverFired?.length) return notes;
  return [`${bound ? 'Not fired so far' : 'Never fired'}: ${neverFired.join(', ')}.`, ...notes];
}

export function counterexampleIn(steps: number, { shrunkFrom = 0 }: Report): string {
  return `Counterexample in ${count(steps, 'step')}${shrunkFrom > steps ? `, shrunk from ${shrunkFrom}` : ''}`;
}

function wordScope({ budgets, untried }: Scope): string {
  const figures = Object.entries(budgets).map(([name, size]) => `${name}=${size}`);
  const covered = `Scope: ${figures.join(', ') || 'no budgets'}.`;
  return untried.length > 0 ? `${covered} Not tried: ${untried.join(', ')}.` : covered;
}

/** What follows the verdict and a colon. */
export const conclusion = (report: Report): string =>
  report.scope ? `${finding(report)} ${wordScope(report.scope)}` : finding(report);

function finding({ verdict, reason, properties, preemptions }: Report): string {
  if (verdict === 'holds') return 'the search is complete.';
  if (verdict === 'not-found' && preemptions !== undefined)
    return `no run with up to ${count(preemptions, 'preemption')} fails. Runs with more were left out.`;
  if (verdict === 'not-found') return 'no run failed, which is evidence and not proof.';
  if (verdict === 'inconclusive') return reason ?? 'nothing was decided.';
  const violated = properties.filter((property) => property.verdict === 'violated');
  return `${violated.map(({ name }) => name).join(', ')}.`;
}
