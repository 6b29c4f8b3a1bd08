// A search in parts, as a wrapper round the plain one. It begins as one task, the whole search. A task that turns out
// large ends with a division (divider.ts), and its parts become tasks in their turn (batch.ts). Every run lies wholly in
// some part, so a property holds if it holds in all of them (merge.ts).
import type { Reduction } from '../../explore/search/reductions.ts';
import { isBalanced } from '../../explore/search/space/ledger.ts';
import { isOwnBound, type Limits, stopIn } from '../../explore/search/space/limits.ts';
import type { Configuration } from '../../model/configure.ts';
import type { Checker } from '../checker.ts';
import type { Executor } from '../executor.ts';
import { isComplete, type SearchResult } from '../result.ts';
import { Batch, type Entry, leavesOf, statesExpectedIn, statesIn, sumOf } from './batch.ts';
import { PATIENCE, ranWhole, SIZES, type Sizes } from './divider.ts';
import { merge } from './merge.ts';
import { DISCARDED, type PartTask, searchPart } from './task.ts';

const WATCH_MILLISECONDS = 100;
/** Before this, the first parts have told too little. */
const SECONDS_BEFORE_ESTIMATE = 3;
const WHOLE: Entry = { part: [], expected: 1, delays: 0 };
const UNBALANCED = 'its parts met different options, as they do if a model makes up values whenever it is loaded';

export interface Settings {
  readonly parts: number | 'auto';
  readonly reduction: Reduction;
  /** Without the probe, a counterexample is followed by a look for a shorter one in the other parts. */
  readonly probe?: boolean;
  readonly sizes?: Sizes;
}

/** After a violation it can go on from the part that had it, with fewer properties. */
export class SearchInParts {
  private readonly executor: Executor;
  private readonly settings: Settings;
  private readonly limits: Limits;
  private pending: Entry[] = [WHOLE];
  private finished: Entry[] = [];
  private batch: Batch | undefined;
  private mayDivide: boolean;
  private notes: string[] = [];
  private reduction: SearchResult['reduction'] | undefined;
  private stopped: SearchResult['stopped'];

  constructor(executor: Executor, settings: Settings, limits: Limits) {
    const { maxStates, maxDepth, maxPreemptions } = limits.options;
    const obstacle =
      (maxStates !== undefined && 'max-states counts distinct states, and parts overlap') ||
      (maxPreemptions !== undefined && 'max-preemptions makes a depth-first search') ||
      (maxDepth !== undefined && 'max-depth counts the shortest way to a state, which a part may lack');
    this.executor = executor;
    this.settings = settings;
    this.limits = limits;
    this.mayDivide = settings.parts !== 1 && !obstacle;
    if (obstacle && settings.parts !== 1 && settings.parts !== 'auto') this.notes = [ranWhole(obstacle)];
  }

  /** Sets the executor to work ahead of `search`, if it can work while this thread is busy. */
  beginEarly({ configuration, first }: Checker): void {
    const hasBudgets = first.judge.system.limits.some((limit) => limit > 0);
    if (!this.executor.isParallel || !this.mayDivide || !hasBudgets) return;
    this.batch = new Batch(this.executor, this.pending, (entry) => this.taskOf(configuration, entry));
  }

  /** Drops whatever is under way. */
  async discard(): Promise<void> {
    await this.batch?.halt(DISCARDED);
    this.batch = undefined;
  }

  async search(checker: Checker, isFresh = true): Promise<SearchResult> {
    const { configuration } = checker;
    const taskOf = (entry: Entry): PartTask => this.taskOf(configuration, entry);
    const here = isFresh && this.pending[0].part.length === 0 ? () => searchPart(checker, taskOf(WHOLE)) : undefined;
    this.batch ??= new Batch(this.executor, this.pending, taskOf, here);
    const { batch } = this;
    const last = await this.read(batch, this.finished);
    this.reduction ??= batch.reduction;
    const result = this.resultOf(batch.queue, last);
    this.pending = batch.queue;
    await this.discard();
    if (isComplete(result) && !isBalanced(this.finished.flatMap((entry) => entry.result?.dealt ?? []))) {
      Object.assign(this, { mayDivide: false, notes: [ranWhole(UNBALANCED)], pending: [WHOLE], finished: [] });
      return this.search(checker, false);
    }
    const found = this.settings.probe === false ? last?.result : undefined;
    return found?.failure && found.failure.loop === undefined
      ? { ...result, ...(await this.shorten(configuration, found)) }
      : result;
  }

  private taskOf({ judged }: Configuration, { part, delays }: Entry, horizon?: number): PartTask {
    const { parts: into, reduction, sizes = SIZES } = this.settings;
    const { maxStates, maxDepth, maxPreemptions } = this.limits.options;
    const afterInPart = into === 'auto' ? sizes.most * PATIENCE ** delays : Number.MAX_SAFE_INTEGER;
    const after = part.length === 0 ? sizes.first : afterInPart;
    const dividing = this.mayDivide ? { into, after, sizes, isResumable: this.executor.isResumable } : undefined;
    const names = judged.map(({ name }) => name);
    return { judged: names, reduction, bounds: { maxStates, maxDepth, maxPreemptions }, part, dividing, horizon };
  }

  /** Reads results in order, up to the entry that ends the batch, which stays in the queue. Undefined if none does. */
  private async read(batch: Batch, finished: Entry[]): Promise<Entry | undefined> {
    const watching = setInterval(() => this.watch(batch, finished), WATCH_MILLISECONDS);
    try {
      for (const { queue } = batch; queue.length > 0; queue.shift()) {
        const [entry] = queue;
        await entry.settled;
        if (entry.children) queue.push(...entry.children);
        // After a bound of the model's own nothing can be proved, but another part may still hold a violation.
        else if (isComplete(entry.result) || isOwnBound(entry.result?.stopped?.bound)) finished.push(entry);
        else {
          if (!entry.result?.failure) await batch.halt();
          return entry;
        }
      }
      return undefined;
    } finally {
      clearInterval(watching);
    }
  }

  /** Enforces the limits on all tasks together, and reports their progress. */
  private watch(batch: Batch, finished: readonly Entry[]): void {
    const { limits } = this;
    const elsewhere = this.executor.memoryBytes?.() ?? 0;
    // Without a bound of the user's, each machine minds its own memory.
    this.stopped ??= stopIn(() => limits.enforce(limits.options.maxMemoryMB === undefined ? 0 : elsewhere));
    if (this.stopped) void batch.halt();
    const entries = [...finished, ...leavesOf(batch.queue)];
    const running = entries.flatMap(({ result, progress }) => (result ? [] : (progress ?? [])));
    if (entries.length === 1 && running.length === 0) return;
    const [states, expected] = [sumOf(entries, statesIn), statesExpectedIn(entries)];
    const seconds = (performance.now() - batch.startedAt) / 1000;
    const statesPerSecond = batch.statesSearched / seconds;
    const knows = seconds > SECONDS_BEFORE_ESTIMATE && statesPerSecond > 0;
    const done = entries.filter(({ result }) => isComplete(result)).length;
    const secondsLeft = knows ? (expected - states) / statesPerSecond : undefined;
    limits.options.onProgress?.({
      phase: 'search',
      states,
      statesPerSecond,
      depth: Math.max(0, ...running.map(({ depth }) => depth)),
      queue: sumOf(running, ({ queue }) => queue),
      memoryBytes: limits.memoryBytes + elsewhere,
      preemptions: running[0]?.preemptions,
      ...(entries.length > 1 && { parts: { done, all: entries.length, share: states / expected, secondsLeft } }),
    });
  }

  private resultOf(queue: readonly Entry[], last: Entry | undefined): SearchResult {
    // What lies behind a violation depends on the timing, so it is left out. After a stop, everything does.
    const unread = last?.result?.failure
      ? queue.map((entry) => (entry === last ? entry : { ...entry, result: undefined }))
      : leavesOf(queue);
    const entries = [...this.finished, ...unread];
    // A task that was halted only knows that it was interrupted.
    const own = last?.result?.stopped;
    const lost = { bound: 'interrupt', message: 'A part of the search was lost.' } as const;
    const stopped = last && (own && own.bound !== 'interrupt' ? own : (this.stopped ?? own ?? lost));
    const merged = merge(entries, stopped);
    const reduction = entries.length > 1 && this.reduction ? this.reduction : merged.reduction;
    return { ...merged, reduction, notes: [...this.notes, ...merged.notes] };
  }

  /** The parts before the one with a counterexample have none. Those after it may have a shorter one. */
  private async shorten(configuration: Configuration, first: SearchResult): Promise<Partial<SearchResult>> {
    let best = first;
    for (let pending = this.pending.slice(1); pending.length > 0 && best.depth > 0; ) {
      const horizon = best.depth - 1;
      const batch = new Batch(this.executor, pending, (entry) => this.taskOf(configuration, entry, horizon));
      const last = await this.read(batch, []).finally(() => batch.halt(DISCARDED));
      const result = last?.result;
      if (last && !result?.failure) return { failure: best.failure, mayBeLonger: true };
      if (result?.failure && result.failure.loop === undefined && result.depth < best.depth) best = result;
      pending = batch.queue.slice(1);
    }
    return { failure: best.failure };
  }
}
