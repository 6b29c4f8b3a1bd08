// A search that is cut short should still say something. So beside it runs another, of the runs with no preemption, then
// of those with one, and so on. Most faults need very few (Musuvathi and Qadeer, PLDI 2007).
import type { Judge } from '../../../kernel/judge.ts';
import type { System } from '../../../kernel/system.ts';
import type { Limits } from '../space/limits.ts';
import type { Accesses } from './accesses.ts';
import { DepthFirst } from './depth-first.ts';
import type { Tasks } from './tasks.ts';

/** The states that it visits, for each that the main search does. */
const SHARE = 0.2;
/** A search of fewer states is over too soon to need it. */
export const HEAD_START = 2000;

/** Whether a system has a plain schedule to depart from, which is whether it runs a program. */
export const hasSchedule = ({ actions }: System): boolean => actions.some(({ rule }) => rule.taskOf);

export class Grader {
  readonly walk: DepthFirst;
  private readonly system: System;
  private readonly limits: Limits;
  private level = 0;
  private visits = 0;
  private isOver = false;

  constructor(judge: Judge, limits: Limits, tasks: Tasks, accesses?: Accesses) {
    this.walk = new DepthFirst(judge, tasks, accesses);
    this.system = judge.system;
    this.limits = limits;
    this.walk.begin(0);
  }

  /** Takes its share, now that the main search has so many states. */
  keepUpWith(states: number): void {
    if (states >= HEAD_START) this.goOnTo(states * SHARE);
  }

  goOnTo(visits: number): void {
    const { walk, limits } = this;
    for (; this.visits < visits && !this.isOver; this.visits++) {
      limits.tick();
      if (walk.advance()) continue;
      // Beyond a process's own bound lie runs that nobody has searched.
      const isComplete = !walk.failure && this.system.whyTruncated() === undefined;
      if (isComplete) limits.review?.(true);
      if (isComplete) limits.preemptions = Math.max(limits.preemptions ?? 0, this.level);
      // The main search is the one that reaches its own bound.
      this.isOver = !isComplete || !walk.hasLeftOut || this.level + 1 === limits.options.maxPreemptions;
      if (!this.isOver) walk.begin(++this.level);
    }
  }
}

/** The line of code whose steps were most often tried in place of others. */
export function busiestLine({ alternatives }: DepthFirst): string | undefined {
  return [...alternatives].sort(([, one], [, other]) => other - one)[0]?.[0];
}
