// The one driver of an exhaustive search. It builds the system and its judge, and searches with as little in a state as
// will do: a reduction, equal values merged, and steps skipped that seldom change anything. Each of these rests on an
// assumption that is checked as the search goes or at its end. When one turns out false, the search starts again
// without it. That is the only restart.
import { type Merging, systemOf } from '../actors/xstate/assemble.ts';
import { Audit } from '../audit/audit.ts';
import { redeliveryMatters } from '../explore/search/redelivery.ts';
import { type Reduction, Reductions } from '../explore/search/reductions.ts';
import { type Extent, type Outcome, WHOLE } from '../explore/search/search.ts';
import { type Limits, stopIn } from '../explore/search/space/limits.ts';
import { ReductionInvalidated } from '../explore/search/space/space.ts';
import { Judge } from '../kernel/judge.ts';
import type { Configuration } from '../model/configure.ts';
import { isWeftError } from '../model/errors.ts';
import { isLiveness, type Property } from '../model/properties.ts';
import type { ReductionReport } from '../model/report.ts';
import type { Failure } from '../trace/counterexample.ts';
import { play } from '../trace/play.ts';
import { reviewSkips, SkipInvalidated, skippableIn } from './skips.ts';

export interface Checked extends Outcome {
  readonly judge: Judge;
  readonly reduction: ReductionReport;
  readonly notes: string[];
}

interface Attempt {
  readonly judge: Judge;
  readonly reductions: Reductions;
  readonly merging: Merging;
}

/** Thrown when taking equal values for one state may have hidden something. The message says how that showed. */
class MergingInvalidated extends Error {}

const unmergedBecause = (cause: string): string =>
  `Equal values count as different states if their keys are in another order, or they share other objects: ${cause}. ` +
  'If that is not meant, sort keys before you list them, and compare ids and not objects.';

export class Checker {
  readonly configuration: Configuration;
  readonly limits: Limits;
  readonly first: Attempt;
  /** The first, less the steps that have not been seen to matter. */
  private leanest: Attempt | undefined;
  private readonly reduction: Reduction;
  private readonly audit: Audit;
  private readonly tick = (): void => this.limits.tick();

  /** Refuses a bad model or reduction at once, and has the audit note the model's variables before any step is taken. */
  constructor(configuration: Configuration, reduction: Reduction, limits: Limits, audit = new Audit()) {
    const { judged } = configuration;
    this.configuration = configuration;
    this.reduction = reduction;
    this.limits = limits;
    this.audit = audit;
    this.first = this.prepare(judged, { representations: true, arrivals: !judged.some(isLiveness) });
  }

  /** Those of the latest search. */
  get reductions(): Reductions {
    return (this.leanest ?? this.first).reductions;
  }

  async search(extent = WHOLE): Promise<Checked> {
    this.leanest ??= this.skipping(skippableIn(this.first.judge));
    const checked = await this.searchSoundly(this.leanest, extent);
    const { system, onDeadlock } = checked.judge;
    const isComplete = !checked.failure && !checked.stopped;
    if (!isComplete || !onDeadlock || !this.first.merging.arrivals || !redeliveryMatters(system)) return checked;
    // The states did not say which messages had arrived before, and a deadlock could hide behind a repeated one.
    const { failure, stopped } = await this.searchSoundly(
      this.prepare([onDeadlock], { representations: true }),
      extent,
    );
    if (failure || stopped) checked.proven.delete(onDeadlock.name);
    return { ...checked, failure, stopped };
  }

  /** Refuses an impure model, as a violation that hidden state has caused is no counterexample. */
  vet({ steps, loop }: Partial<Failure>): void {
    play(this.first.judge, steps, loop);
    stopIn(() => this.audit.refuseImpurity(this.first.judge, this.tick));
  }

  private prepare(judged: readonly Property[], merging: Merging): Attempt {
    const judge = new Judge(systemOf(this.configuration, merging), judged);
    this.audit.watch(judge);
    this.limits.whyTruncated = () => judge.system.whyTruncated();
    return { judge, merging, reductions: new Reductions(this.reduction, judge, this.limits) };
  }

  private skipping(skips: readonly string[]): Attempt {
    const { judge, merging } = this.first;
    if (skips.length > 0) return this.prepare(judge.properties, { ...merging, skips });
    this.limits.whyTruncated = () => judge.system.whyTruncated();
    return this.first;
  }

  private async searchSoundly(attempt: Attempt, extent: Extent): Promise<Checked> {
    for (const notes: string[] = []; ; ) {
      const { judge, reductions, merging } = attempt;
      try {
        const outcome = await reviewSkips(judge, merging.skips, this.limits, () => reductions.search(extent));
        outcome.stopped ??= stopIn(() => this.confirm(judge, outcome.failure));
        // What a search proves rests on the audit, which it has then not passed.
        if (outcome.stopped) outcome.proven.clear();
        if (outcome.failure) this.vet(outcome.failure);
        return { ...outcome, judge, reduction: reductions.report, notes };
      } catch (error) {
        // The system stays, and with it the transitions that it has memoised.
        if (error instanceof ReductionInvalidated && reductions.withdraw(error)) continue;
        if (error instanceof SkipInvalidated) {
          this.leanest = attempt = this.skipping(error.stillSkipped);
          continue;
        }
        const mayBeCause = judge.system.hasMerged && isWeftError(error) && error.code === 'model-fault';
        if (!mayBeCause && !(error instanceof MergingInvalidated)) throw error;
        notes.push(unmergedBecause(mayBeCause ? 'one of them makes the model throw' : error.message));
        attempt = this.prepare(judge.properties, { ...merging, representations: false });
      }
    }
  }

  private confirm(judge: Judge, failure: Failure | undefined): void {
    if (!failure) this.audit.refuseImpurity(judge, this.tick);
    if (!judge.system.hasMerged) return;
    const cause = failure
      ? !this.replays(failure) && 'they change whether a counterexample replays'
      : this.audit.representationMatters(judge, this.tick);
    if (cause) throw new MergingInvalidated(cause);
  }

  private replays({ property, steps, loop }: Failure): boolean {
    const judged = this.configuration.judged.filter(({ name }) => name === property);
    const { violations, refused, flaw } = play(new Judge(systemOf(this.configuration), judged), steps, loop);
    return violations.length > 0 && !refused && !flaw;
  }
}
