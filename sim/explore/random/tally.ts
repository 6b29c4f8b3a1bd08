import { vacuityOfRun } from '../../kernel/coverage/coverage.ts';
import {
  type Coverage,
  mergeCoverage,
  messagesOf,
  reviewOf,
  type Vacuity,
  vacuityIn,
} from '../../kernel/coverage/record.ts';
import type { Judge } from '../../kernel/judge.ts';
import type { Configuration } from '../../model/configure.ts';
import { blameModel } from '../../model/errors.ts';
import type { SignalTotals } from '../../model/model.ts';
import { isLiveness, type Property } from '../../model/properties.ts';
import type { PropertyReport, Report } from '../../model/report.ts';

/** All that a report needs of one run, as JSON. Its steps stay behind: a run can be made again from its number. */
export interface RunSummary {
  steps: number;
  /** Properties, in the order of their breaking. */
  violated: string[];
  witnessed: string[];
  /** Of this run and of those before it on the same judge. Only the last of a series has it. */
  coverage?: Coverage;
  signals: SignalTotals;
  /** Whether it came to rest, so that liveness could be judged. */
  rested: boolean;
  /** The model threw before any property broke. */
  threw?: true;
  /** Why the audit has refused the model, after this run. */
  impurity?: string;
}

export function addToTotals(totals: SignalTotals, name: string, count: number, sum: number, max: number): void {
  if (!Object.hasOwn(totals, name)) totals[name] = { count: 0, sum: 0, max };
  const total = totals[name];
  total.count += count;
  total.sum += sum;
  total.max = Math.max(total.max, max);
}

/** Sums runs up. They must come in the order of their numbers, as float sums depend on it. */
export class Tally {
  runs = 0;
  failedRuns = 0;
  steps = 0;
  private restedRuns = 0;
  private readonly runsByProperty = new Map<string, number>();
  private coverage: Coverage = { points: [], facts: [] };
  private readonly signals: SignalTotals = {};

  add({ steps, violated, witnessed, signals, rested, coverage }: RunSummary): void {
    if (coverage) this.coverage = mergeCoverage([this.coverage, coverage]);
    this.runs++;
    this.steps += steps;
    if (violated.length > 0) this.failedRuns++;
    if (rested) this.restedRuns++;
    for (const name of [...violated, ...witnessed])
      this.runsByProperty.set(name, (this.runsByProperty.get(name) ?? 0) + 1);
    for (const [name, { count, sum, max }] of Object.entries(signals)) addToTotals(this.signals, name, count, sum, max);
  }

  /** `newJudge` makes a judge that has seen no run. */
  report(configuration: Configuration, plannedRuns: number, newJudge: () => Judge): Omit<Report, 'seconds'> {
    const { runs, failedRuns, steps } = this;
    const vacuous = runs === plannedRuns ? this.vacuity(configuration, newJudge) : [];
    const properties = configuration.judged.map((property) => this.judge(property, runs === plannedRuns, vacuous));
    return {
      ...this.verdict(properties, plannedRuns, vacuous),
      model: configuration.model.name,
      params: configuration.params,
      runs,
      failedRuns,
      steps,
      properties,
      stats: this.stats(configuration),
    };
  }

  /** A trigger that is true in no run has checked nothing here, even if other runs would make it true. */
  private vacuity(configuration: Configuration, newJudge: () => Judge): Vacuity[] {
    const { vacuous } = reviewOf(this.coverage);
    const others = vacuous.filter(({ kind }) => kind !== 'trigger');
    if (others.length === 0) return [...vacuous];
    const confirmed = vacuityOfRun(newJudge(), configuration, { ...this.coverage, points: others });
    return [...confirmed, ...vacuous.filter(({ kind }) => kind === 'trigger')];
  }

  private verdict(
    properties: PropertyReport[],
    plannedRuns: number,
    vacuous: readonly Vacuity[],
  ): Pick<Report, 'verdict' | 'reason' | 'bound'> {
    if (this.failedRuns > 0) return { verdict: 'violated' };
    if (this.runs < plannedRuns) {
      const reason = `Interrupted after ${this.runs} of ${plannedRuns} runs.`;
      return { verdict: 'inconclusive', bound: 'interrupt', reason };
    }
    const open = properties.filter(({ verdict }) => verdict === 'inconclusive');
    if (open.length === 0 && vacuous.length === 0) return { verdict: 'not-found' };
    const sentence = (start: string, witnesses: boolean): string => {
      const names = open
        .filter(({ name }) => !vacuityIn(vacuous, name))
        .filter(({ kind }) => (kind === 'sometimes') === witnesses)
        .map(({ name }) => name);
      return names.length > 0 ? `${start} ${names.join(', ')}.` : '';
    };
    const reason = `${sentence('No run reached', true)} ${sentence('No run came to rest, to be judged on', false)}`;
    return { verdict: 'inconclusive', reason: `${reason.trim()} ${messagesOf(vacuous)}`.trim() };
  }

  private judge(property: Property, complete: boolean, vacuous: readonly Vacuity[]): PropertyReport {
    const { name, kind } = property;
    const runs = this.runsByProperty.get(name) ?? 0;
    if (runs > 0 && kind !== 'sometimes') return { name, kind, verdict: 'violated', runs };
    const vacuity = vacuityIn(vacuous, name);
    if (vacuity) return { name, kind, verdict: 'inconclusive', runs, explanation: vacuity };
    if (runs > 0) return { name, kind, verdict: 'holds', runs };
    if (kind === 'sometimes' || !complete) return { name, kind, verdict: 'inconclusive', runs };
    if (!isLiveness(property) || this.restedRuns === this.runs) return { name, kind, verdict: 'not-found', runs };
    const explanation = `Judged in the ${this.restedRuns} of ${this.runs} runs that came to rest.`;
    return { name, kind, verdict: this.restedRuns > 0 ? 'not-found' : 'inconclusive', runs, explanation };
  }

  private stats({ model, parsed: params }: Configuration): Record<string, number> {
    try {
      if (model.stats) return model.stats(this.signals, params);
    } catch (error) {
      throw blameModel(`The stats of model ${model.name}`, error);
    }
    return Object.fromEntries(
      Object.keys(this.signals)
        .sort()
        .map((name) => [name, this.signals[name].sum]),
    );
  }
}
