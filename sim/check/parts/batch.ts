import { divided, type Part } from '../../explore/search/space/part.ts';
import type { Progress, ReductionReport } from '../../model/report.ts';
import type { Executor, TaskControl } from '../executor.ts';
import { isComplete } from '../result.ts';
import type { DISCARDED, PartResult, PartTask } from './task.ts';

/** A part of the search, and what has come of it so far. */
export interface Entry {
  readonly part: Part;
  /** How many states it is expected to have. */
  readonly expected: number;
  /** How often it has been put back for being too large, and indivisible. */
  readonly delays: number;
  settled?: Promise<void>;
  result?: PartResult;
  children?: Entry[];
  progress?: Progress & { phase: 'search' };
}

export const sumOf = <TItem>(items: readonly TItem[], amountOf: (item: TItem) => number): number =>
  items.reduce((sum, item) => sum + amountOf(item), 0);

/** With each entry that has been divided replaced by its parts. */
export const leavesOf = (entries: readonly Entry[]): Entry[] =>
  entries.flatMap((entry) => (entry.children ? leavesOf(entry.children) : entry));

/** The parts that are done show how far off the expected sizes are, and the others are corrected by as much. */
export function statesExpectedIn(entries: readonly Entry[]): number {
  const done = entries.filter(({ result }) => isComplete(result));
  const correction = sumOf(done, statesIn) / sumOf(done, ({ expected }) => expected) || 1;
  const atEnd = (entry: Entry): number =>
    isComplete(entry.result) ? statesIn(entry) : Math.max(entry.expected * correction, statesIn(entry) * 1.1);
  return Math.round(sumOf(entries, atEnd));
}

export const statesIn = ({ result, progress }: Entry): number => result?.states ?? progress?.states ?? 0;

/**
 * Has an executor search some parts under one question, each as early as it can. Whoever reads the results does so in
 * the order of the queue, so the timing decides nothing.
 */
export class Batch {
  readonly queue: Entry[];
  readonly startedAt: number = performance.now();
  /** As the first division reports it. */
  reduction: ReductionReport | undefined;
  private readonly executor: Executor;
  private readonly taskOf: (entry: Entry) => PartTask;
  private readonly abort: AbortController = new AbortController();
  private readonly all: Entry[] = [];

  constructor(executor: Executor, parts: Entry[], taskOf: Batch['taskOf'], here?: TaskControl<PartTask>['here']) {
    this.executor = executor;
    this.taskOf = taskOf;
    this.queue = parts.map(({ part, expected, delays }) => this.launch({ part, expected, delays }, here));
  }

  /** Those that the executor has searched, and has not merely looked up. */
  get statesSearched(): number {
    return sumOf(this.all, ({ progress, children }) => (children ? 0 : (progress?.states ?? 0)));
  }

  /** Has every task end where it is, and waits for them. */
  async halt(reason?: typeof DISCARDED): Promise<void> {
    this.abort.abort(reason);
    for (const { settled } of this.all) await settled?.catch(() => {});
  }

  private launch(entry: Entry, here?: TaskControl<PartTask>['here']): Entry {
    const onProgress = (progress: Progress): void => {
      if (progress.phase === 'search') entry.progress = progress;
    };
    const control = { signal: this.abort.signal, onProgress, here };
    entry.settled = this.executor.run(this.taskOf(entry), control).then(({ result, division, reduction } = {}) => {
      entry.result = result;
      this.reduction ??= reduction;
      if (result || !division) return;
      const { halvings, shares, states = entry.expected } = division;
      const delays = halvings.length === 0 ? entry.delays + 1 : 0;
      entry.children = divided(entry.part, halvings).map((part, at) =>
        this.launch({ part, expected: Math.ceil(shares[at] * states), delays }),
      );
    });
    // An error is thrown in its turn, or never if the search ends first.
    entry.settled.catch(() => {});
    this.all.push(entry);
    return entry;
  }
}
