import { systemOf } from '../../actors/xstate/assemble.ts';
import { Judge } from '../../kernel/judge.ts';
import type { Question } from '../../kernel/question.ts';
import { lacksPair } from '../../kernel/vacuity.ts';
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
  /** The liveness properties that came to owe their goal. */
  triggered?: string[];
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

const CHECKS_NOTHING = 'checks nothing';

/** Sums runs up. They must come in the order of their numbers, as float sums depend on it. */
export class Tally {
  runs = 0;
  failedRuns = 0;
  steps = 0;
  private restedRuns = 0;
  private readonly runsByProperty = new Map<string, number>();
  private readonly triggered = new Set<string>();
  private readonly signals: SignalTotals = {};

  add({ steps, violated, witnessed, signals, rested, triggered = [] }: RunSummary): void {
    for (const name of triggered) this.triggered.add(name);
    this.runs++;
    this.steps += steps;
    if (violated.length > 0) this.failedRuns++;
    if (rested) this.restedRuns++;
    for (const name of [...violated, ...witnessed])
      this.runsByProperty.set(name, (this.runsByProperty.get(name) ?? 0) + 1);
    for (const [name, { count, sum, max }] of Object.entries(signals)) addToTotals(this.signals, name, count, sum, max);
  }

  report(configuration: Configuration, plannedRuns: number): Omit<Report, 'seconds'> {
    const { runs, failedRuns, steps } = this;
    const { questions } = new Judge(systemOf(configuration), configuration.judged);
    const properties = configuration.judged.map((property) => this.judge(property, runs === plannedRuns, questions));
    return {
      ...this.verdict(properties, plannedRuns),
      model: configuration.model.name,
      params: configuration.params,
      runs,
      failedRuns,
      steps,
      properties,
      stats: this.stats(configuration),
    };
  }

  private verdict(properties: PropertyReport[], plannedRuns: number): Pick<Report, 'verdict' | 'reason' | 'bound'> {
    if (this.failedRuns > 0) return { verdict: 'violated' };
    if (this.runs < plannedRuns) {
      const reason = `Interrupted after ${this.runs} of ${plannedRuns} runs.`;
      return { verdict: 'inconclusive', bound: 'interrupt', reason };
    }
    const open = properties.filter(({ verdict }) => verdict === 'inconclusive');
    if (open.length === 0) return { verdict: 'not-found' };
    const hollow = open.filter(({ explanation }) => explanation?.includes(CHECKS_NOTHING));
    const sentence = (start: string, witnesses: boolean): string => {
      const names = open
        .filter((entry) => !hollow.includes(entry))
        .filter(({ kind }) => (kind === 'sometimes') === witnesses)
        .map(({ name }) => name);
      return names.length > 0 ? `${start} ${names.join(', ')}.` : '';
    };
    const reason = `${sentence('No run reached', true)} ${sentence('No run came to rest, to be judged on', false)}`;
    return {
      verdict: 'inconclusive',
      reason: [reason.trim(), ...hollow.map(({ explanation }) => explanation)].join(' ').trim(),
    };
  }

  private judge(property: Property, complete: boolean, questions: readonly Question[]): PropertyReport {
    const { name, kind } = property;
    const runs = this.runsByProperty.get(name) ?? 0;
    if (runs > 0) return { name, kind, verdict: kind === 'sometimes' ? 'holds' : 'violated', runs };
    if (kind === 'sometimes' || !complete) return { name, kind, verdict: 'inconclusive', runs };
    const vacuity =
      questions.flatMap(
        (question) => (question.name === name && !isLiveness(property) && lacksPair(question)) || [],
      )[0] ?? (isLiveness(property) && !this.triggered.has(name) ? 'its trigger was true in no run.' : undefined);
    if (vacuity)
      return { name, kind, verdict: 'inconclusive', runs, explanation: `"${name}" ${CHECKS_NOTHING}: ${vacuity}` };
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
