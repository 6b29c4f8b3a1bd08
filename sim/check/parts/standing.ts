import type { Progress } from '../../model/report.ts';
import { type Errand, resultIn } from './round.ts';
import type { PartResult } from './task.ts';

/** A part that has been searched to its end. */
export interface Finished {
  readonly expected: number;
  readonly result: PartResult;
}

export const sumOf = <TItem>(items: readonly TItem[], amountOf: (item: TItem) => number): number =>
  items.reduce((sum, item) => sum + amountOf(item), 0);

export const isComplete = (result: PartResult | undefined): boolean =>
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
export function standingOf(read: readonly Finished[], unread: readonly Errand[]): Standing {
  const done = [...read];
  const open: Errand[] = [];
  for (const errand of unread) {
    const result = resultIn(errand);
    if (result && isComplete(result)) done.push({ expected: errand.states, result });
    else open.push(errand);
  }
  const statesDone = sumOf(done, ({ result }) => result.states);
  const correction = statesDone / sumOf(done, ({ expected }) => expected) || 1;
  const soFar = (errand: Errand): number => resultIn(errand)?.states ?? errand.progress?.states ?? 0;
  return {
    done: done.length,
    parts: done.length + open.length,
    statesDone,
    states: statesDone + sumOf(open, soFar),
    statesExpected: Math.round(
      statesDone + sumOf(open, (errand) => Math.max(errand.states * correction, soFar(errand) * 1.1)),
    ),
    running: open.flatMap(({ answer, progress }) => (answer ? [] : (progress ?? []))),
  };
}
