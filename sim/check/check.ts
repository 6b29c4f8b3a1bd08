// Checks a model from end to end. A few random runs look for a violation first. Then the checker (checker.ts) searches
// every state, either plainly or, for a large search, in parts (parts/). A counterexample is replayed and shrunk before
// it is reported. passes.ts and keep-going.ts repeat all this with other sets of properties.
import { Audit } from '../audit/audit.ts';
import { probe } from '../explore/random/probe.ts';
import type { Reduction } from '../explore/search/reductions.ts';
import { type Bounds, Limits } from '../explore/search/space/limits.ts';
import { within } from '../kernel/deadline.ts';
import { sameJson } from '../kernel/json.ts';
import type { Configuration } from '../model/configure.ts';
import { WeftError } from '../model/errors.ts';
import { isLiveness } from '../model/properties.ts';
import type { Control, PropertyReport, Report } from '../model/report.ts';
import type { Scenario } from '../model/scenario.ts';
import { confirm, counterexampleOf } from '../trace/counterexample.ts';
import { recordTrace } from '../trace/record.ts';
import { shrink } from '../trace/shrink/shrink.ts';
import { Checker } from './checker.ts';
import { type Executor, thisThread } from './executor.ts';
import { keepGoing } from './keep-going.ts';
import { MAX_PARTS, type Sizes } from './parts/divider.ts';
import { SearchInParts } from './parts/parts.ts';
import { safetyThenLiveness } from './passes.ts';
import { resultOf, type SearchResult } from './result.ts';
import { scopeOf } from './scope.ts';
import { reportOf } from './verdict.ts';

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
const MAY_BE_LONGER = 'The look for a shorter counterexample in the other parts was cut short.';
const SHRINKING_STOPPED = 'Shrinking was cut short. "npx weft shrink" may find a smaller counterexample.';

function checkBounds({ judged }: Configuration, options: CheckOptions): void {
  const { maxStates, maxDepth, maxPreemptions, maxSeconds, maxMemoryMB, parts = 1 } = options;
  if (parts !== 'auto' && !(Number.isInteger(parts) && parts >= 1 && parts <= MAX_PARTS)) {
    throw new WeftError(`parts must be "auto" or a whole number from 1 to ${MAX_PARTS}, not ${parts}.`);
  }
  for (const [name, value] of Object.entries({ maxStates, maxSeconds, maxMemoryMB })) {
    if (value !== undefined && !(value > 0)) throw new WeftError(`${name} must be above 0, not ${value}.`);
  }
  for (const [name, value] of Object.entries({ maxDepth, maxPreemptions })) {
    if (value !== undefined && !(Number.isInteger(value) && value >= 0))
      throw new WeftError(`${name} must be a whole number, not ${value}.`);
  }
  if (maxPreemptions === undefined) return;
  if (maxDepth !== undefined)
    throw new WeftError('A search is bounded by max-preemptions or by max-depth, not by both.');
  const liveness = judged.find(isLiveness);
  if (liveness) {
    throw new WeftError(
      `"${liveness.name}" is a liveness property, which needs every run. Leave it out to search with max-preemptions.`,
    );
  }
}

/** The executor searches the parts. If one is given, a search that stays whole is its only task. */
export async function check(
  asked: Configuration,
  options: CheckOptions & { sizes?: Sizes } = {},
  given?: Executor,
): Promise<Report> {
  checkBounds(asked, options);
  await asked.model.prepare?.();
  const { parts = 1, maxMemoryMB } = options;
  const [limits, audit] = [new Limits(options), new Audit()];
  const executor = given ?? (parts === 1 ? undefined : thisThread(asked, maxMemoryMB));
  const report = await safetyThenLiveness(asked, options, limits, (pass, reduction) => {
    const inParts = executor && new SearchInParts(executor, { ...options, parts, reduction }, limits);
    const checkOnce = (judging: Configuration): Promise<Report> =>
      probeAndSearch(new Checker(judging, reduction, limits, audit), inParts, asked, options);
    return options.keepGoing ? keepGoing(pass, checkOnce) : checkOnce(pass);
  });
  return { ...report, scope: scopeOf(asked), seconds: limits.seconds };
}

/** `asked` has the properties that the whole check judges. */
async function probeAndSearch(
  checker: Checker,
  inParts: SearchInParts | undefined,
  asked: Configuration,
  options: CheckOptions,
): Promise<Report> {
  const { configuration, limits } = checker;
  const { maxSeconds = Number.POSITIVE_INFINITY } = options;
  let probed: Scenario | undefined;
  let result: SearchResult | undefined;
  // A probe that lasts is a sign of a large model, and then the executor need not wait for it.
  const headStart = setTimeout(() => inParts?.beginEarly(checker), HEAD_START_MS);
  try {
    const probing = { ...options, maxSeconds: maxSeconds * PROBE_SHARE };
    const onTruncated = (reason: string): void => {
      limits.truncatedInProbe = reason;
    };
    // The probe's runs have any number of preemptions.
    if (options.probe !== false && options.maxPreemptions === undefined)
      probed = await probe(configuration, probing, onTruncated);
    clearTimeout(headStart);
    if (probed) checker.vet(probed);
    else result = await (inParts ? inParts.search(checker) : resultOf(checker, await checker.search()));
  } finally {
    clearTimeout(headStart);
    await inParts?.discard();
  }
  const report = reportOf(configuration, result, asked);
  const found = probed ?? (result?.failure && counterexampleOf(configuration, result.failure));
  if (!found) return report;
  const shown = await within(maxSeconds - limits.seconds, options, (control) =>
    violation(configuration, found, report.properties, control),
  );
  const notes = [...(result?.mayBeLonger ? [MAY_BE_LONGER] : []), ...(shown.notes ?? [])];
  return { ...report, ...shown, ...(notes.length > 0 && { notes }), foundBy: probed ? 'probe' : 'search' };
}

/** Nothing is reported that has not been replayed from scratch, as it will be saved. */
async function violation(
  configuration: Configuration,
  found: Scenario,
  verdicts: readonly PropertyReport[],
  options: CheckOptions,
): Promise<Pick<Report, 'verdict' | 'properties' | 'counterexample' | 'shrunkFrom' | 'notes'>> {
  const { model } = configuration;
  const shrinks = options.shrink !== false;
  // Before the replays, so that whoever has to end a slow job by force still has the counterexample.
  if (shrinks) options.onProgress?.({ phase: 'shrink', scenario: found, tries: 0 });
  const original = confirm(model, found);
  const counterexample = shrinks ? await shrink(model, found, options) : found;
  const shown = sameJson(counterexample, found) ? original : confirm(model, counterexample);
  const { violations } = recordTrace(configuration, found.steps, { loop: found.loop });
  const properties = verdicts.map((report): PropertyReport => {
    const broken = [shown, ...violations].find(({ property }) => property === report.name);
    return broken ? { ...report, verdict: 'violated', explanation: broken.explanation } : report;
  });
  const shrunkFrom = counterexample === found ? undefined : found.steps?.length;
  const notes = shrinks && options.signal?.aborted ? [SHRINKING_STOPPED] : undefined;
  return { verdict: 'violated', properties, counterexample, shrunkFrom, notes };
}
