import type { Progress } from '../../model/report.ts';
import { type Job, resultIn } from './round.ts';
import type { Result } from './task.ts';

/** A part that has been searched to its end. */
export interface Finished {
  readonly expected: number;
  readonly result: Result;
}

export const sumOf = <TItem>(items: readonly TItem[], amountOf: (item: TItem) => number): number =>
  items.reduce((sum, item) => sum + amountOf(item), 0);

export const isComplete = (result: Result | undefined): boolean =>
  result !== undefined && !result.failure && !result.stopped;

/** How far a search in parts has come. */
export interface Standing {
  readonly done: number;
  readonly parts: number;
  /** In the parts that are done, and in all. */
  readonly statesDone: number;
  readonly states: number;
  readonly statesExpected: number;
  readonly running: readonly (Progress & { phase: 'search' })[];
}

/** The parts that are done show how far off the expected sizes are, and the others are corrected by as much. */
export function standingOf(read: readonly Finished[], unread: readonly Job[]): Standing {
  const done = [...read];
  const open: Job[] = [];
  for (const job of unread) {
    const result = resultIn(job);
    if (result && isComplete(result)) done.push({ expected: job.states, result });
    else open.push(job);
  }
  const statesDone = sumOf(done, ({ result }) => result.states);
  const correction = statesDone / sumOf(done, ({ expected }) => expected) || 1;
  const soFar = (job: Job): number => resultIn(job)?.states ?? job.progress?.states ?? 0;
  return {
    done: done.length,
    parts: done.length + open.length,
    statesDone,
    states: statesDone + sumOf(open, soFar),
    statesExpected: Math.round(statesDone + sumOf(open, (job) => Math.max(job.states * correction, soFar(job) * 1.1))),
    running: open.flatMap(({ answer, progress }) => (answer ? [] : (progress ?? []))),
  };
}
