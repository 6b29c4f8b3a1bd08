import { within } from '../kernel/deadline.ts';
import { sameJson } from '../kernel/json.ts';
import type { Configuration } from '../model/configure.ts';
import { WeftError } from '../model/errors.ts';
import type { Property } from '../model/properties.ts';
import type { Control, PropertyReport, Report } from '../model/report.ts';
import type { Scenario } from '../model/scenario.ts';
import { count } from '../present/printable.ts';
import { probe } from '../random/probe.ts';
import { confirm } from '../scenario/counterexample.ts';
import { recordTrace } from '../scenario/record.ts';
import { toScenario } from '../scenario/replay.ts';
import { shrink } from '../shrink/shrink.ts';
import { caveats, neverFired } from './coverage.ts';
import { type Proof, Prover } from './prove.ts';
import type { Reduction } from './reductions.ts';
import { type Bounds, Limits } from './space/limits.ts';

export interface CheckOptions extends Bounds, Control {
  /** Whether a few random runs go first. Defaults to true. */
  probe?: boolean;
  /** Defaults to true. */
  shrink?: boolean;
  reduction?: Reduction;
}

/** Of `maxSeconds`. The rest is for the search, which alone can prove anything. */
const PROBE_SHARE = 0.1;

function checkBounds({ maxStates, maxDepth, maxSeconds, maxMemoryMB }: Bounds): void {
  for (const [name, value] of Object.entries({ maxStates, maxSeconds, maxMemoryMB })) {
    if (value !== undefined && !(value > 0)) throw new WeftError(`${name} must be above 0, not ${value}.`);
  }
  if (maxDepth !== undefined && !(Number.isInteger(maxDepth) && maxDepth >= 0)) {
    throw new WeftError(`maxDepth must be a whole number, not ${maxDepth}.`);
  }
}

function standing(property: Property, proof: Proof | undefined): PropertyReport {
  const { name, kind } = property;
  const witnessed = proof?.search.witnessed.has(name);
  const vacuity = proof?.proven.has(name) && !proof.failure ? proof.judge.vacuity(property) : undefined;
  if (vacuity) return { name, kind, verdict: 'inconclusive', explanation: `"${name}" checks nothing: ${vacuity}` };
  return { name, kind, verdict: witnessed || proof?.proven.has(name) ? 'holds' : 'inconclusive' };
}

/** What a search that has found no violation says of its own reach. */
function scopeOf({ judge, search, notes }: Proof, configuration: Configuration): Partial<Report> {
  const constraints = [...search.cutOff].map(([name, states]) => ({ name, states }));
  const bounded = constraints.map(
    ({ name, states }) =>
      `The constraint "${name}" bounds the scope: the search went no further from ${count(states, 'state')}.`,
  );
  return {
    neverFired: neverFired(judge.system),
    notes: [...bounded, ...notes, ...caveats(judge, configuration)],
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

/** Hunts with a few random runs, then proves by exhaustive search. */
export async function check(configuration: Configuration, options: CheckOptions = {}): Promise<Report> {
  checkBounds(options);
  await configuration.model.prepare?.();
  const limits = new Limits(options);
  const prover = new Prover(configuration, options.reduction ?? 'auto', limits);
  try {
    return await huntAndProve(configuration, options, prover, limits);
  } finally {
    prover.close();
  }
}

async function huntAndProve(
  configuration: Configuration,
  options: CheckOptions,
  prover: Prover,
  limits: Limits,
): Promise<Report> {
  const { model, params, judged } = configuration;
  const { maxSeconds = Number.POSITIVE_INFINITY } = options;
  let cutInProbe: string | undefined;
  const onCut = (reason: string): void => {
    cutInProbe = reason;
  };
  limits.cutShort = () => cutInProbe ?? prover.cutShort();
  const probed =
    options.probe === false
      ? undefined
      : await probe(configuration, { ...options, maxSeconds: maxSeconds * PROBE_SHARE }, onCut);
  const outcome = probed ? undefined : await prover.prove();
  const properties = judged.map((property) => standing(property, outcome));
  const report: Report = {
    verdict: 'holds',
    model: model.name,
    params,
    states: outcome ? outcome.search.store.size - outcome.search.unstarted : 0,
    transitions: outcome && Math.max(outcome.search.store.offered - 1, 0),
    depth: outcome?.search.depth,
    reduction: outcome?.reduction,
    ...(outcome && !outcome.failure && scopeOf(outcome, configuration)),
    properties,
    stats: {},
    seconds: limits.seconds,
  };

  const failure = outcome?.failure;
  const found = probed ?? (failure && toScenario(configuration, failure.steps, failure.property, failure.loop));
  if (found) {
    prover.vet(found);
    const result = await within(maxSeconds - limits.seconds, options, (control) =>
      violation(configuration, found, properties, control),
    );
    return { ...report, ...result, foundBy: probed ? 'probe' : 'search', seconds: limits.seconds };
  }
  const stopped = outcome?.stopped;
  if (stopped) return { ...report, verdict: 'inconclusive', bound: stopped.bound, reason: stopped.message };
  const open = properties.filter(({ verdict }) => verdict !== 'holds');
  if (open.length === 0) return report;
  const unwitnessed = open.filter(({ explanation }) => !explanation).map(({ name }) => name);
  const causes = [
    ...(unwitnessed.length > 0 ? [`no reachable state witnesses ${unwitnessed.join(', ')}.`] : []),
    ...open.flatMap(({ explanation }) => explanation ?? []),
  ];
  return { ...report, verdict: 'inconclusive', reason: `Nothing is violated, but ${causes.join(' And ')}` };
}
