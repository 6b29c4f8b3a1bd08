import { Audit } from '../audit/audit.ts';
import { probe } from '../explore/random/probe.ts';
import { Prover } from '../explore/search/prove.ts';
import type { Reduction } from '../explore/search/reductions.ts';
import { type Bounds, Limits } from '../explore/search/space/limits.ts';
import { messagesOf, type Review, reviewOf, vacuityIn } from '../kernel/coverage/record.ts';
import { within } from '../kernel/deadline.ts';
import { sameJson } from '../kernel/json.ts';
import type { Configuration } from '../model/configure.ts';
import { WeftError } from '../model/errors.ts';
import { count } from '../model/printable.ts';
import type { Property } from '../model/properties.ts';
import type { Control, PropertyReport, Report } from '../model/report.ts';
import type { Scenario } from '../model/scenario.ts';
import { confirm, counterexampleOf } from '../trace/counterexample.ts';
import { recordTrace } from '../trace/record.ts';
import { shrink } from '../trace/shrink/shrink.ts';
import { keepGoing } from './keep-going.ts';
import { withoutSwitchedOff } from './never-fired.ts';
import { type Crew, thisThread } from './parts/crew.ts';
import { MAX_PARTS, type Sizes } from './parts/divider.ts';
import { type OverallResult, Search } from './parts/search.ts';
import { searchWith } from './parts/task.ts';
import { safetyThenLiveness } from './passes.ts';

export interface CheckOptions extends Bounds, Control {
  /** Whether a few random runs go first. Defaults to true. */
  probe?: boolean;
  /** Defaults to true. */
  shrink?: boolean;
  reduction?: Reduction;
  /** Into how many parts to divide the search, which then needs less memory. `auto` leaves a small one whole. Defaults to 1. */
  parts?: number | 'auto';
  /** Go on after a violation, until every property has a verdict. */
  keepGoing?: boolean;
}

/** Of `maxSeconds`. The rest is for the search, which alone can prove anything. */
const PROBE_SHARE = 0.1;
/** Threads take about this long to start. */
const HEAD_START_MS = 300;
const SPENT_BUDGET =
  'In some states, actors wait only because a budget is spent. That is the edge of the scope, and no deadlock.';
const MAY_BE_LONGER = 'The look for a shorter counterexample in the other parts was cut short.';

function checkBounds({ maxStates, maxDepth, maxSeconds, maxMemoryMB, parts = 1 }: CheckOptions): void {
  if (parts !== 'auto' && !(Number.isInteger(parts) && parts >= 1 && parts <= MAX_PARTS)) {
    throw new WeftError(`parts must be "auto" or a whole number from 1 to ${MAX_PARTS}, not ${parts}.`);
  }
  for (const [name, value] of Object.entries({ maxStates, maxSeconds, maxMemoryMB })) {
    if (value !== undefined && !(value > 0)) throw new WeftError(`${name} must be above 0, not ${value}.`);
  }
  if (maxDepth !== undefined && !(Number.isInteger(maxDepth) && maxDepth >= 0)) {
    throw new WeftError(`maxDepth must be a whole number, not ${maxDepth}.`);
  }
}

function standing(
  { name, kind }: Property,
  outcome: OverallResult | undefined,
  vacuous: Review['vacuous'],
): PropertyReport {
  const holds = outcome?.witnessed.includes(name) || outcome?.proven.includes(name);
  const explanation = vacuityIn(vacuous, name);
  return { name, kind, verdict: holds && !explanation ? 'holds' : 'inconclusive', ...(explanation && { explanation }) };
}

function optInsOf({ properties, judged }: Configuration): string[] {
  const skipped = properties.filter((property) => property.optIn && !judged.includes(property)).map(({ name }) => name);
  return skipped.length > 0 ? [`Judged only when named: ${skipped.join(', ')}.`] : [];
}

/** What a search says of its own reach. `asked` has the properties that were judged at first. */
function scopeOf(outcome: OverallResult, review: Review | undefined, asked: Configuration): Partial<Report> {
  const { transitions, depth, largestGroup, reduction, parts, partsDone, shareDone, whyWhole } = outcome;
  const counts = {
    transitions,
    depth,
    largestGroup,
    reduction,
    parts,
    ...(parts > 1 && partsDone < parts && { partsDone, shareDone }),
  };
  if (!review) return counts;
  const constraints = outcome.cutOff.map(([name, states]) => ({ name, states }));
  const bounded = constraints.map(
    ({ name, states }) =>
      `The constraint "${name}" bounds the scope: the search went no further from ${count(states, 'state')}.`,
  );
  const whole = whyWhole === undefined ? [] : [`The search ran whole, on one core: ${whyWhole}.`];
  return {
    ...counts,
    neverFired: withoutSwitchedOff(review.neverFired, asked),
    notes: [
      ...whole,
      ...bounded,
      ...outcome.notes,
      ...(review.metSpentBudget ? [SPENT_BUDGET] : []),
      ...optInsOf(asked),
    ],
    ...(constraints.length > 0 && { constraints }),
  };
}

/** Nothing is reported that has not been replayed from scratch, as it will be saved. */
async function violation(
  configuration: Configuration,
  found: Scenario,
  standings: readonly PropertyReport[],
  options: CheckOptions,
): Promise<Pick<Report, 'verdict' | 'properties' | 'counterexample' | 'shrunkFrom' | 'notes'>> {
  const { model } = configuration;
  // Before the replays, so that whoever has to end a slow job by force still has the counterexample.
  if (options.shrink !== false) options.onProgress?.({ phase: 'shrink', scenario: found, tries: 0 });
  const original = confirm(model, found);
  const counterexample = options.shrink === false ? found : await shrink(model, found, options);
  const shown = sameJson(counterexample, found) ? original : confirm(model, counterexample);
  const { violations } = recordTrace(configuration, found.steps, { loop: found.loop });
  const properties = standings.map((report): PropertyReport => {
    const broken = [shown, ...violations].find(({ property }) => property === report.name);
    return broken ? { ...report, verdict: 'violated', explanation: broken.explanation } : report;
  });
  const shrunkFrom = counterexample === found ? undefined : found.steps?.length;
  const cutShort = options.shrink !== false && options.signal?.aborted;
  const notes = cutShort ? ['Shrinking was cut short. "weft shrink" may find a smaller counterexample.'] : undefined;
  return { verdict: 'violated', properties, counterexample, shrunkFrom, notes };
}

/** Hunts with a few random runs, then proves by exhaustive search. The crew searches the parts, if there are any. */
export async function check(
  configuration: Configuration,
  options: CheckOptions & { sizes?: Sizes } = {},
  crew?: Crew,
): Promise<Report> {
  checkBounds(options);
  await configuration.model.prepare?.();
  const limits = new Limits(options);
  const report = await safetyThenLiveness(configuration, options, limits, (judging, reduction) =>
    checkPass(judging, { ...options, reduction }, { asked: configuration, limits, crew }),
  );
  return { ...report, seconds: limits.seconds };
}

function checkPass(
  configuration: Configuration,
  options: CheckOptions & { sizes?: Sizes },
  { asked, limits, crew }: { asked: Configuration; limits: Limits; crew?: Crew },
): Promise<Report> {
  const { parts = 1, reduction = 'auto', sizes, maxMemoryMB } = options;
  const settings = { parts, reduction, sizes, shortest: options.probe === false };
  const search = new Search(crew ?? thisThread(configuration, maxMemoryMB), settings, limits);
  const audit = new Audit();
  const checkOnce = async (judging: Configuration): Promise<Report> => {
    const prover = new Prover(judging, reduction, limits, audit);
    try {
      return await huntAndProve(judging, { asked, options, prover, limits, search });
    } finally {
      await search.discard();
    }
  };
  return options.keepGoing ? keepGoing(configuration, checkOnce) : checkOnce(configuration);
}

interface Means {
  readonly asked: Configuration;
  readonly options: CheckOptions;
  readonly prover: Prover;
  readonly limits: Limits;
  readonly search: Search;
}

/** A probe that lasts is a sign of a large model, and then the crew need not wait for it. */
async function hunt(
  configuration: Configuration,
  { options, prover, limits, search }: Means,
): Promise<Scenario | undefined> {
  const { maxSeconds = Number.POSITIVE_INFINITY } = options;
  let cutInProbe: string | undefined;
  const onCut = (reason: string): void => {
    cutInProbe = reason;
  };
  limits.cutShort = () => cutInProbe ?? prover.cutShort();
  if (options.probe === false) return undefined;
  const headStart =
    search.worksAhead && prover.hasBudgets ? setTimeout(() => search.begin(configuration), HEAD_START_MS) : undefined;
  try {
    const found = await probe(configuration, { ...options, maxSeconds: maxSeconds * PROBE_SHARE }, onCut);
    if (found) prover.vet(found);
    return found;
  } finally {
    clearTimeout(headStart);
  }
}

async function huntAndProve(configuration: Configuration, means: Means): Promise<Report> {
  const { asked, options, prover, limits, search } = means;
  const { model, params, judged } = configuration;
  const { maxSeconds = Number.POSITIVE_INFINITY } = options;
  const probed = await hunt(configuration, means);
  if (probed) await search.discard();
  const outcome = probed ? undefined : await search.prove(configuration, (task) => searchWith(prover, task, limits));
  const review = outcome?.coverage && reviewOf(outcome.coverage);
  // A search that was cut short may not have come to what covers a point.
  const vacuous = review && !outcome.stopped ? review.vacuous : [];
  const properties = judged.map((property) => standing(property, outcome, vacuous));
  const report: Report = {
    verdict: 'holds',
    model: model.name,
    params,
    states: outcome?.states ?? 0,
    ...(outcome && scopeOf(outcome, review, asked)),
    properties,
    stats: {},
    seconds: limits.seconds,
  };

  const found = probed ?? (outcome?.failure && counterexampleOf(configuration, outcome.failure));
  if (found) {
    const result = await within(maxSeconds - limits.seconds, options, (control) =>
      violation(configuration, found, properties, control),
    );
    const notes = [...(outcome?.mayBeLonger ? [MAY_BE_LONGER] : []), ...(result.notes ?? [])];
    return { ...report, ...result, ...(notes.length > 0 && { notes }), foundBy: probed ? 'probe' : 'search' };
  }
  const stopped = outcome?.stopped;
  if (stopped)
    return {
      ...report,
      verdict: 'inconclusive',
      bound: stopped.bound,
      reason: stopped.message,
      outlook: outcome.outlook,
    };
  const open = properties.filter(({ verdict }) => verdict !== 'holds');
  if (open.length === 0 && vacuous.length === 0) return report;
  const unwitnessed = open.filter(({ explanation }) => !explanation).map(({ name }) => name);
  const causes = [
    ...(unwitnessed.length > 0
      ? [`Nothing is violated, but no reachable state witnesses ${unwitnessed.join(', ')}.`]
      : []),
    ...(vacuous.length > 0 ? [messagesOf(vacuous)] : []),
  ];
  return { ...report, verdict: 'inconclusive', reason: causes.join(' ') };
}
