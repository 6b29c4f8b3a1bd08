import { type Merging, systemOf } from '../../actors/xstate/assemble.ts';
import { Audit } from '../../audit/audit.ts';
import { Judge } from '../../kernel/judge.ts';
import type { System } from '../../kernel/system.ts';
import type { Configuration } from '../../model/configure.ts';
import { isWeftError } from '../../model/errors.ts';
import { isLasting } from '../../model/network.ts';
import { isLiveness, type Property } from '../../model/properties.ts';
import type { ReductionReport } from '../../model/report.ts';
import type { Failure } from '../../trace/counterexample.ts';
import { play } from '../../trace/play.ts';
import { type Extent, exhaust, type SearchResult, WHOLE } from './exhaust.ts';
import { type Reduction, Reductions } from './reductions.ts';
import { type Limits, Stopped } from './space/limits.ts';

export interface Proof extends SearchResult {
  readonly judge: Judge;
  readonly reduction: ReductionReport;
  readonly notes: string[];
}

/** Whether a message that has arrived can change anything by arriving again. If not, no deadlock hides behind one. */
function redeliveryMatters({ actors }: System): boolean {
  return actors.some(({ memo }) => {
    const nexts = new Map<number, number[]>();
    const arrivals = new Map<number, { after: Set<number>; effective: number[] }>();
    for (const [local, key] of memo.keys()) {
      const [next, outputs] = memo.rows.subarray(memo.find(local, key));
      if (outputs !== 0 && actors.some(({ behaviour }) => behaviour.forks)) return true;
      if (next >= 0) nexts.set(local, [...(nexts.get(local) ?? []), next]);
      if ((key & 1) === 0) continue;
      const arrival = arrivals.get(key) ?? { after: new Set(), effective: [] };
      arrivals.set(key, arrival);
      arrival.after.add(next < 0 ? local : next);
      if (next >= 0 && (next !== local || outputs !== 0)) arrival.effective.push(local);
    }
    return [...arrivals.values()].some(({ after, effective }) => {
      for (const local of after) for (const next of nexts.get(local) ?? []) after.add(next);
      return effective.some((local) => after.has(local));
    });
  });
}

/**
 * Searches with as little in a state as will do: equal values merged, and no note of which messages have arrived
 * before. Each is audited afterwards, and where it may have hidden something, the search is made again without it.
 */
export class Prover {
  readonly configuration: Configuration;
  private readonly reduction: Reduction;
  private readonly limits: Limits;
  private readonly first: readonly [Judge, Reductions];
  private latest: System | undefined;
  private extent: Extent = WHOLE;
  private readonly audit: Audit;
  private readonly tick = (): void => this.limits.tick();

  /** Refuses a bad model or reduction at once, and notes its closures before any step has been taken. */
  constructor(configuration: Configuration, reduction: Reduction, limits: Limits, audit = new Audit()) {
    this.audit = audit;
    const { judged } = configuration;
    this.configuration = configuration;
    this.reduction = reduction;
    this.limits = limits;
    this.first = this.prepare(judged, { representations: true, arrivals: !judged.some(isLiveness) });
  }

  get reductionReport(): ReductionReport {
    return this.first[1].report;
  }

  get hasBudgets(): boolean {
    return this.first[0].system.limits.some((limit) => limit > 0);
  }

  async prove(extent = WHOLE): Promise<Proof> {
    const { judged } = this.configuration;
    this.extent = extent;
    const proof = await this.search(judged, this.first, !judged.some(isLiveness));
    const { system, onDeadlock } = proof.judge;
    const unsure =
      onDeadlock && isLasting(system.network) && !judged.some(isLiveness) && !proof.failure && !proof.stopped;
    if (!unsure || !system.actors.some(({ locals }) => locals.some(({ control }) => control.waiting))) return proof;
    if (!redeliveryMatters(system)) return proof;
    const { failure, stopped } = await this.search(
      [onDeadlock],
      this.prepare([onDeadlock], { representations: true }),
      false,
    );
    if (failure || stopped) proof.proven.delete(onDeadlock.name);
    return { ...proof, failure, stopped };
  }

  /** A violation that hidden state has caused is no counterexample. */
  vet({ steps, loop }: Partial<Failure>): void {
    const [judge] = this.first;
    play(judge, steps, loop);
    this.bounded(() => this.audit.refuseImpurity(judge, this.tick));
  }

  cutShort(): string | undefined {
    return this.latest?.cutShort();
  }

  private prepare(judged: readonly Property[], merges: Merging): [Judge, Reductions] {
    const judge = new Judge(systemOf(this.configuration, merges), judged);
    this.audit.watch(judge);
    this.latest = judge.system;
    return [judge, new Reductions(this.reduction, judge, this.limits)];
  }

  private bounded(work: () => void): Stopped | undefined {
    try {
      work();
      return undefined;
    } catch (error) {
      if (error instanceof Stopped) return error;
      throw error;
    }
  }

  private replays({ property, steps, loop }: Failure): boolean {
    const judged = this.configuration.judged.filter(({ name }) => name === property);
    const { violations, refused, flaw } = play(new Judge(systemOf(this.configuration), judged), steps, loop);
    return violations.length > 0 && !refused && !flaw;
  }

  private async search(
    judged: readonly Property[],
    [judge, reductions]: Prover['first'],
    arrivals: boolean,
  ): Promise<Proof> {
    const { system } = judge;
    const merged = (): boolean => system.hasMerged;
    let proof: Proof | undefined;
    let doubt: string | undefined;
    try {
      const result = await exhaust(judge, reductions, this.limits, this.extent);
      const { failure } = result;
      result.stopped ??= this.bounded(() => {
        if (failure && merged() && !this.replays(failure)) doubt = 'they change whether a counterexample replays';
        if (failure) return;
        this.audit.refuseImpurity(judge, this.tick);
        if (merged()) doubt = this.audit.representationMatters(judge, this.tick);
      });
      // What a search proves rests on the audits, which it has then not passed.
      if (result.stopped) result.proven.clear();
      proof = { ...result, judge, reduction: reductions.report, notes: [] };
    } catch (error) {
      if (!isWeftError(error) || !merged() || error.code !== 'model-fault') throw error;
      doubt = 'one of them makes the model throw';
    }
    if (proof && doubt === undefined) return proof;
    const exact = await this.search(judged, this.prepare(judged, { arrivals }), arrivals);
    const note =
      `Equal values count as different states if their keys are in another order, or they share other objects: ${doubt}. ` +
      'If that is not meant, sort keys before you list them, and compare ids and not objects.';
    return { ...exact, notes: [note] };
  }
}
