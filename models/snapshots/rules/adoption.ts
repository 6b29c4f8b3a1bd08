import { compareNames } from './names.ts';
import { type Cutoff, entryOf, greatestHlc } from './snapshot.ts';

export interface LoggedOp {
  readonly actor: string;
  readonly hlc: number;
}

export function replayOrder(log: readonly LoggedOp[]): LoggedOp[] {
  return log.toSorted((first, second) => first.hlc - second.hlc || compareNames(first.actor, second.actor));
}

function isBeyond(cutoff: Cutoff, { actor, hlc }: LoggedOp): boolean {
  return hlc > entryOf(cutoff, actor);
}

/** The adoption guard: every op that the snapshot lacks comes after all that it holds. */
export function deltaIsNewer(cutoff: Cutoff, log: readonly LoggedOp[]): boolean {
  return log.every((op) => !isBeyond(cutoff, op) || op.hlc > greatestHlc(cutoff));
}

/** The order in which ops take effect in a boot from a snapshot: its own, then the delta. */
export function bootOrder(cutoff: Cutoff, log: readonly LoggedOp[]): LoggedOp[] {
  const ops = replayOrder(log);
  return [...ops.filter((op) => !isBeyond(cutoff, op)), ...ops.filter((op) => isBeyond(cutoff, op))];
}

/** The snapshot holds no op that the log lacks. */
export function isWithin(cutoff: Cutoff, log: readonly LoggedOp[]): boolean {
  return Object.entries(cutoff).every(([actor, hlc]) => log.some((op) => op.actor === actor && op.hlc >= hlc));
}
