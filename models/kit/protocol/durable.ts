import type { Certificate, Certification, Proposal, Report } from './certification.ts';
import { causalOrder, type Op } from './messages.ts';
import { type Dot, includes, including, join, meet, replicaName, sameDot, type Vector, zero } from './vector.ts';

export const DELIVERIES = ['causal', 'fifo', 'unordered'] as const;

/** What a replica is told at the start. */
export interface Settings {
  readonly slot: number;
  /** Those that may join later count too. */
  readonly replicas: number;
  readonly certification: Certification;
  readonly delivery: (typeof DELIVERIES)[number];
  readonly flaws: readonly string[];
}

/** All that a replica has on disk before it sends anything. */
export interface Durable<TBase = unknown, TEdit = unknown> {
  /** The replicated type's own state. */
  readonly base: TBase;
  /** The unsettled ops, in causal order. */
  readonly log: readonly Op<TEdit>[];
  /** It stops at a gap: an op that has overtaken one of its author's is only in the log. */
  readonly vector: Vector;
  /** The ops that have left the log. */
  readonly settled: Vector;
  /** Kept apart from the base, from which compaction may drop the newest id. */
  readonly clock: number;
  /** Of the last certificate applied. */
  readonly epoch: number;
  /** The last epoch that needs no report any more. */
  readonly reported: number;
  /** The last retry of that epoch that it has answered, if any. */
  readonly retry?: number;
  /** Where replicas pull, the peers whose answer it waits for. */
  readonly asked?: readonly number[];
  /** How many summaries and deltas it has sent. */
  readonly serial?: number;
  /** Under `stability`, what each replica is known to have seen; in this replica's own slot, what it has announced. */
  readonly heard: readonly Vector[] | null;
}

export function emptyDurable<TBase>({ replicas, certification }: Settings, base: TBase): Durable<TBase, never> {
  const vector = zero(replicas);
  const heard = certification === 'stability' ? vector.map(() => vector) : null;
  return { base, log: [], vector, settled: vector, clock: 0, epoch: 0, reported: 0, heard };
}

export const isLogged = ({ log }: Durable, dot: Dot): boolean => log.some((op) => sameDot(op, dot));

export const has = (durable: Durable, dot: Dot): boolean => includes(durable.vector, dot) || isLogged(durable, dot);

export function withHeard<TDurable extends Durable>(durable: TDurable, author: number, seen: Vector): TDurable {
  const { heard } = durable;
  return heard ? { ...durable, heard: heard.with(author, join(heard[author], seen)) } : durable;
}

export function withOp<TBase, TEdit>(durable: Durable<TBase, TEdit>, op: Op<TEdit>): Durable<TBase, TEdit> {
  const log = [...durable.log, op].sort(causalOrder);
  let next: Durable<TBase, TEdit> = { ...durable, log, clock: Math.max(durable.clock, op.time) };
  for (const logged of log) {
    if (logged.author !== op.author || logged.seq !== next.vector[op.author] + 1) continue;
    next = { ...withHeard(next, op.author, including(logged.past, logged)), vector: including(next.vector, logged) };
  }
  return next;
}

/** A replica answers each proposal once, and a retry only while it lacks that epoch's certificate. */
export function owesReport(durable: Durable, { epoch, retry = 0 }: Proposal): boolean {
  if (epoch !== durable.reported) return epoch > durable.reported;
  return epoch > durable.epoch && retry > (durable.retry ?? 0);
}

export function withReported(durable: Durable, { epoch, retry }: Proposal): Durable {
  const reported = { ...durable, reported: epoch };
  if (retry) reported.retry = retry;
  else if (durable.retry) delete reported.retry;
  return reported;
}

export function reportOf({ vector, clock, log }: Durable, slot: number, { epoch, retry }: Proposal): Report<Op> {
  const ops = log.filter(({ author }) => author === slot);
  return { type: 'report', epoch, ...(retry && { retry }), replica: replicaName(slot), vector, clock, ops };
}

/** The cut that a replica takes alone. Under `stability`, every op concurrent with it is already in the log. */
export function ownCut<TEdit>(durable: Durable<unknown, TEdit>, slot: number): Certificate<Op<TEdit>> {
  const { vector, heard, log, epoch } = durable;
  const cut = (heard ?? []).filter((_, peer) => peer !== slot).reduce(meet, vector);
  return { type: 'certificate', epoch, cut, declared: log.filter((op) => !includes(cut, op)) };
}

/** The ops of a cut leave the log. `base` has taken them in. */
export function withCut<TBase, TEdit>(
  durable: Durable<TBase, TEdit>,
  { cut, epoch }: Pick<Certificate, 'cut' | 'epoch'>,
  base: TBase,
): Durable<TBase, TEdit> {
  return {
    ...durable,
    base,
    log: durable.log.filter((op) => !includes(cut, op)),
    settled: join(durable.settled, meet(cut, durable.vector)),
    epoch,
    reported: Math.max(durable.reported, epoch),
  };
}
