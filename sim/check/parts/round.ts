import { divided, type Part } from '../../explore/search/space/part.ts';
import type { Progress } from '../../model/report.ts';
import type { Crew, Order } from './crew.ts';
import { OBSOLETE, type PartAnswer, type PartResult, type PartTask } from './task.ts';

/** A part that is still to be searched. */
export interface Pending {
  readonly part: Part;
  /** How many states it is expected to have. */
  readonly states: number;
  /** How often it has been put back for being too large, and indivisible. */
  readonly delays: number;
}

/** A pending part, and what has come of it so far. */
export interface Errand extends Pending {
  /** Never rejects. */
  readonly settled: Promise<void>;
  answer?: PartAnswer;
  thrown?: { error: unknown };
  children?: Errand[];
  progress?: Progress & { phase: 'search' };
}

/**
 * Has a crew search parts under one question, each as early as it can. Whoever reads the answers does so in a fixed
 * order, so the timing decides nothing.
 */
export class Round {
  /** In the order in which they are to be read. */
  readonly queue: Errand[];
  readonly startedAt: number = performance.now();
  private readonly crew: Crew;
  private readonly taskOf: (pending: Pending) => PartTask;
  private readonly abort: AbortController = new AbortController();
  private readonly all: Errand[] = [];

  constructor(crew: Crew, pending: readonly Pending[], taskOf: (pending: Pending) => PartTask, here?: Order['here']) {
    this.crew = crew;
    this.taskOf = taskOf;
    this.queue = pending.map((one) => this.launch(one, here));
  }

  /** The errands that have not been read, with each one that has been divided replaced by its parts. */
  get leaves(): Errand[] {
    const leavesOf = (errand: Errand): Errand[] => errand.children?.flatMap(leavesOf) ?? [errand];
    return this.queue.flatMap(leavesOf);
  }

  /** Those that the crew has searched in this round, and has not merely looked up. */
  get statesSearched(): number {
    return this.all.reduce((sum, { progress, children }) => sum + (children ? 0 : (progress?.states ?? 0)), 0);
  }

  /** Has every errand end where it is. */
  halt(): void {
    this.abort.abort();
  }

  async settled(): Promise<void> {
    for (const { settled } of this.all) await settled;
  }

  async discard(): Promise<void> {
    this.abort.abort(OBSOLETE);
    await this.settled();
  }

  private launch({ part, states, delays }: Pending, here?: Order['here']): Errand {
    const { signal } = this.abort;
    const onProgress = (progress: Progress): void => {
      if (progress.phase === 'search') errand.progress = progress;
    };
    const onAnswer = (answer: PartAnswer | undefined): void => {
      errand.answer = answer;
      if (!answer || !('division' in answer)) return;
      const { halvings, states: expected } = answer.division;
      errand.children = divided(part, halvings).map((child, at) =>
        this.launch({ part: child, states: expected[at], delays: halvings.length === 0 ? delays + 1 : 0 }),
      );
    };
    const settled = this.crew
      .search(this.taskOf({ part, states, delays }), { signal, onProgress, here })
      .then(onAnswer)
      .catch((error: unknown) => {
        errand.thrown = { error };
      });
    const errand: Errand = { part, states, delays, settled };
    this.all.push(errand);
    return errand;
  }
}

export const resultIn = ({ answer }: Errand): PartResult | undefined =>
  answer && 'result' in answer ? answer.result : undefined;
