import { messagesOf, reviewOf, vacuityIn } from '../kernel/coverage/record.ts';
import type { Configuration } from '../model/configure.ts';
import { count } from '../model/printable.ts';
import type { PropertyReport, Report } from '../model/report.ts';
import { withoutSwitchedOff } from './never-fired.ts';
import type { SearchResult } from './result.ts';

const SPENT_BUDGET =
  'In some states, actors wait only because a budget is spent. That is the edge of the scope, and no deadlock.';

function notesOn({ cutOff, notes }: SearchResult, metSpentBudget: boolean, asked: Configuration): string[] {
  const bounded = cutOff.map(
    ([name, states]) =>
      `The constraint "${name}" bounds the scope: the search went no further from ${count(states, 'state')}.`,
  );
  const skipped = asked.properties.filter((one) => one.optIn && !asked.judged.includes(one)).map(({ name }) => name);
  const optIns = skipped.length > 0 ? [`Judged only when named: ${skipped.join(', ')}.`] : [];
  return [...bounded, ...notes, ...(metSpentBudget ? [SPENT_BUDGET] : []), ...optIns];
}

/**
 * The report of a search, but for its counterexample. There is no result if the probe has found one first.
 * `asked` has the properties that the whole check judges.
 */
export function reportOf(configuration: Configuration, result: SearchResult | undefined, asked: Configuration): Report {
  const { model, params, judged } = configuration;
  const review = reviewOf(result?.coverage ?? { points: [], facts: [] });
  // A search that was cut short may not have come to what covers a point.
  const vacuous = result?.stopped ? [] : review.vacuous;
  const pass = result?.preemptions === undefined ? 'holds' : 'not-found';
  const properties = judged.map(({ name, kind }): PropertyReport => {
    const explanation = vacuityIn(vacuous, name);
    const holds = !explanation && (result?.witnessed.includes(name) || result?.proven.includes(name));
    return {
      name,
      kind,
      verdict: holds ? (kind === 'sometimes' ? 'holds' : pass) : 'inconclusive',
      ...(explanation && { explanation }),
    };
  });
  const bare: Report = { verdict: 'holds', model: model.name, params, states: 0, properties, stats: {}, seconds: 0 };
  if (!result) return bare;
  const { states, transitions, depth, largestGroup, reduction, parts = 1, partsDone, shareDone, stopped } = result;
  const report = { ...bare, states, transitions, depth, largestGroup, reduction, parts, partsDone, shareDone };
  if (result.failure) return report;
  const { preemptions, busiestLine } = result;
  Object.assign(report, preemptions !== undefined && { preemptions }, busiestLine && { busiestLine });
  report.neverFired = withoutSwitchedOff(review.neverFired, asked);
  report.notes = notesOn(result, review.metSpentBudget, asked);
  if (result.cutOff.length > 0) report.constraints = result.cutOff.map(([name, states]) => ({ name, states }));
  if (stopped) {
    return {
      ...report,
      verdict: 'inconclusive',
      bound: stopped.bound,
      reason: stopped.message,
      outlook: result.outlook,
    };
  }
  const unwitnessed = properties.flatMap(({ name, verdict, explanation }) =>
    verdict !== 'inconclusive' || explanation ? [] : name,
  );
  const causes = [
    unwitnessed.length > 0 && `Nothing is violated, but no reachable state witnesses ${unwitnessed.join(', ')}.`,
    vacuous.length > 0 && messagesOf(vacuous),
  ].filter(Boolean);
  return causes.length > 0
    ? { ...report, verdict: 'inconclusive', reason: causes.join(' ') }
    : { ...report, verdict: pass };
}
