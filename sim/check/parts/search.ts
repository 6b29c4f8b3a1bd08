import type { Reduction } from '../../explore/search/reductions.ts';
import { isBalanced } from '../../explore/search/space/ledger.ts';
import { isOwnBound, type Limits, Stopped } from '../../explore/search/space/limits.ts';
import type { Configuration } from '../../model/configure.ts';
import { ModelError, WeftError } from '../../model/errors.ts';
import type { ReductionReport } from '../../model/report.ts';
import type { Crew } from './crew.ts';
import { PATIENCE, SIZES, type Sizes, WHY_WHOLE } from './divider.ts';
import { merge } from './merge.ts';
import { type Errand, type Pending, Round, resultIn } from './round.ts';
import { type Finished, isComplete, type Standing, standingOf, sumOf } from './standing.ts';
import type { PartAnswer, PartResult, PartTask } from './task.ts';

const WATCH_MILLISECONDS = 100;
/** Before this, the first parts have told too little. */
const SECONDS_BEFORE_ESTIMATE = 3;
const ROOT: Pending = { part: [], states: 1, delays: 0 };

export interface Settings {
  readonly parts: number | 'auto';
  readonly reduction: Reduction;
  /** Whether a counterexample is followed by a look for a shorter one in the other parts. */
  readonly shortest: boolean;
  readonly sizes?: Sizes;
}

export interface OverallResult extends PartResult {
  readonly parts: number;
  readonly partsDone: number;
  readonly shareDone?: number;
  /** A shortest counterexample was wanted, but not every part has been searched for one. */
  readonly mayBeLonger?: boolean;
}

type Here = (task: PartTask) => Promise<PartAnswer>;

/** An exhaustive search, whole or in parts. After a violation it can go on, with fewer properties. */
export class Search {
  private readonly crew: Crew;
  private readonly settings: Settings;
  private readonly limits: Limits;
  private pending: readonly Pending[] = [ROOT];
  private finished: Finished[] = [];
  private round: Round | undefined;
  private whyWhole: string | undefined;
  /** Set once the search has been divided. */
  private reduction: ReductionReport | undefined;
  private stopped: PartResult['stopped'];

  constructor(crew: Crew, settings: Settings, limits: Limits) {
    const { maxStates, maxDepth } = limits.options;
    this.crew = crew;
    this.settings = settings;
    this.limits = limits;
    if (maxStates !== undefined) this.whyWhole = 'max-states counts distinct states, and parts overlap';
    else if (maxDepth !== undefined)
      this.whyWhole = 'max-depth counts the shortest way to a state, which a part may lack';
  }

  get worksAhead(): boolean {
    return this.crew.isRemote && this.mayDivide;
  }

  private get mayDivide(): boolean {
    return this.settings.parts !== 1 && this.whyWhole === undefined;
  }

  /** Sets the crew to work ahead of `prove`. */
  begin(configuration: Configuration, here?: Here): Round {
    const root = this.pending[0] === ROOT && here && (() => here(this.taskOf(configuration, ROOT)));
    this.round ??= new Round(this.crew, this.pending, (one) => this.taskOf(configuration, one), root || undefined);
    return this.round;
  }

  /** Drops whatever is under way. */
  async discard(): Promise<void> {
    const { round } = this;
    this.round = undefined;
    await round?.discard();
  }

  async prove(configuration: Configuration, here?: Here): Promise<OverallResult> {
    const round = this.begin(configuration, here);
    const last = await this.read(round, this.finished);
    const whyWhole = this.obstacleAfter(last);
    if (whyWhole !== undefined) {
      await this.discard();
      [this.whyWhole, this.pending, this.finished, this.reduction] = [whyWhole, [ROOT], [], undefined];
      return this.prove(configuration);
    }
    const outcome = this.outcomeOf(configuration, round, last);
    this.pending = round.queue.map(({ part, states, delays }) => (part.length > 0 ? { part, states, delays } : ROOT));
    await this.discard();
    const found = last && resultIn(last);
    const mayBeLong = outcome.parts > 1 && this.settings.shortest && found?.failure && found.failure.loop === undefined;
    return mayBeLong ? { ...outcome, ...(await this.shorten(configuration, found)) } : outcome;
  }

  /** Why the parts' results cannot be put together, if so. */
  private obstacleAfter(last: Errand | undefined): string | undefined {
    if (last) return last.answer && 'whyWhole' in last.answer ? last.answer.whyWhole : undefined;
    const results = this.finished.map(({ result }) => result);
    const isSound = !results.every(isComplete) || isBalanced(results.flatMap(({ dealt }) => dealt ?? []));
    return isSound ? undefined : WHY_WHOLE.unbalanced;
  }

  private taskOf({ judged }: Configuration, { part, delays }: Pending, horizon?: number): PartTask {
    const { parts: into, reduction, sizes = SIZES } = this.settings;
    const { maxStates, maxDepth } = this.limits.options;
    const work = part.length === 0 ? sizes.first : sizes.most * PATIENCE ** delays;
    const divide = this.mayDivide && (part.length === 0 || into === 'auto') ? { into, work, sizes } : undefined;
    return { judged: judged.map(({ name }) => name), reduction, part, divide, horizon, maxStates, maxDepth };
  }

  /** Reads answers in order, up to the errand that ends the round, which stays in the queue. Undefined if none does. */
  private async read(round: Round, finished: Finished[]): Promise<Errand | undefined> {
    const watching = setInterval(() => this.watch(round, finished), WATCH_MILLISECONDS);
    const { queue } = round;
    try {
      for (; queue.length > 0; queue.shift()) {
        const [errand] = queue;
        await errand.settled;
        const { answer, thrown, children } = errand;
        if (thrown) throw thrown.error;
        if (answer && 'error' in answer) {
          const { name, message, steps } = answer.error;
          throw name === 'ModelError' ? Object.assign(new ModelError(message), { steps }) : new WeftError(message);
        }
        const result = resultIn(errand);
        if (children && answer && 'division' in answer) {
          this.reduction ??= answer.reduction;
          queue.push(...children);
        } else if (result && errand.part.length > 0 && (isComplete(result) || isOwnBound(result.stopped?.bound))) {
          // After a bound of the model's own nothing can be proved, but another part may still hold a violation.
          finished.push({ expected: errand.states, result });
        } else {
          if (!result?.failure && !(answer && 'whyWhole' in answer)) await this.halt(round);
          return errand;
        }
      }
      return undefined;
    } finally {
      clearInterval(watching);
    }
  }

  private async halt(round: Round): Promise<void> {
    round.halt();
    await round.settled();
  }

  private watch(round: Round, finished: readonly Finished[]): void {
    const { limits, crew } = this;
    const elsewhere = crew.memoryBytes?.() ?? 0;
    try {
      // Without a bound of the user's, each machine minds its own memory.
      limits.enforce(limits.options.maxMemoryMB === undefined ? 0 : elsewhere);
    } catch (error) {
      if (!(error instanceof Stopped)) throw error;
      this.stopped ??= { bound: error.bound, message: error.message };
      round.halt();
    }
    const { done, parts, states, statesExpected, running } = standingOf(finished, round.leaves);
    if (parts === 1 && running.length === 0) return;
    const seconds = (performance.now() - round.startedAt) / 1000;
    const statesPerSecond = round.statesSearched / seconds;
    const knows = seconds > SECONDS_BEFORE_ESTIMATE && statesPerSecond > 0;
    const secondsLeft = knows ? (statesExpected - states) / statesPerSecond : undefined;
    limits.options.onProgress?.({
      phase: 'search',
      states,
      statesPerSecond,
      depth: Math.max(0, ...running.map(({ depth }) => depth)),
      queue: sumOf(running, ({ queue }) => queue),
      memoryBytes: limits.memoryBytes + elsewhere,
      ...(parts > 1 && { parts: { done, all: parts, share: states / statesExpected, secondsLeft } }),
    });
  }

  /** Why an errand has no complete result. An errand that was halted only knows that it was interrupted. */
  private stopOf(result: PartResult | undefined): PartResult['stopped'] {
    const own = result?.stopped;
    if (own && own.bound !== 'interrupt') return own;
    return this.stopped ?? own ?? { bound: 'interrupt', message: 'A part of the search was lost.' };
  }

  private outcomeOf(configuration: Configuration, round: Round, last: Errand | undefined): OverallResult {
    const own = last && resultIn(last);
    const { parts } = this.settings;
    const isBounded = (this.limits.options.maxStates ?? this.limits.options.maxDepth) !== undefined;
    const whyWhole = parts === 1 || (parts === 'auto' && isBounded) ? undefined : this.whyWhole;
    if (own && last.part.length === 0) {
      const stopped = own.stopped && this.stopOf(own);
      return { ...own, stopped, whyWhole: own.whyWhole ?? whyWhole, parts: 1, partsDone: Number(isComplete(own)) };
    }
    // What lies behind a violation depends on the timing, so it is left out. After a stop, everything does.
    const unread = own?.failure
      ? round.queue.map((errand) => (errand === last ? errand : { ...errand, answer: undefined }))
      : round.leaves;
    const read = this.finished.map(({ result }) => result);
    const results = [...read, ...unread.flatMap((errand) => resultIn(errand) ?? [])];
    const failure = results.find((result) => result.failure)?.failure;
    const stopped = last ? this.stopOf(own) : read.find((result) => result.stopped)?.stopped;
    const standing = standingOf(this.finished, unread);
    const verdict = failure ? { failure } : { stopped, outlook: last && outlookOf(results, standing) };
    const reduction = this.reduction ?? { applied: 'none', notes: [] };
    return {
      ...merge(configuration, results, unread.length, { reduction, ...verdict }),
      parts: standing.parts,
      partsDone: results.filter(isComplete).length,
      ...(last && !failure && { shareDone: standing.statesDone / standing.statesExpected }),
    };
  }

  /** The parts before the one with a counterexample have none. Those after it may have a shorter one. */
  private async shorten(
    configuration: Configuration,
    first: PartResult,
  ): Promise<Pick<OverallResult, 'failure' | 'mayBeLonger'>> {
    let best = first;
    for (let pending = this.pending.slice(1); pending.length > 0 && best.depth > 0; ) {
      const horizon = best.depth - 1;
      const round = new Round(this.crew, pending, (one) => this.taskOf(configuration, one, horizon));
      const last = await this.read(round, []).finally(() => round.discard());
      const result = last && resultIn(last);
      if (last && !result?.failure) return { failure: best.failure, mayBeLonger: true };
      if (result?.failure && result.failure.loop === undefined && result.depth < best.depth) best = result;
      pending = round.queue.slice(1);
    }
    return { failure: best.failure };
  }
}

function outlookOf(results: readonly PartResult[], { parts, statesExpected }: Standing): PartResult['outlook'] {
  const outlooks = results.flatMap(({ outlook }) => outlook ?? []);
  const endless = outlooks.find(({ growing }) => growing.length > 0);
  return endless ?? (parts > 1 ? { growing: [], states: statesExpected } : undefined);
}
