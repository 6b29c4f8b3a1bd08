import { memo } from '../../kit/common/memo.ts';
import type { Certificate, Report } from '../../kit/protocol/certification.ts';
import { includes, including, join, meet, replicaName, type Vector, zero } from '../../kit/protocol/vector.ts';
import { type Compaction, compact } from '../compaction/compact.ts';
import type { CompactionRules } from '../compaction/rules.ts';
import { type Document, documentOf, type Edit } from '../document/document.ts';
import { type Folded, fold } from '../document/fold.ts';
import type { Op } from './messages.ts';
import type { Settings } from './settings.ts';

/** All that a replica has on disk before it sends anything. */
export interface Durable {
  /** The settled ops, compacted. */
  readonly base: Document;
  /** The unsettled ops, by time and then author, which is a causal order. */
  readonly log: readonly Op[];
  readonly vector: Vector;
  /** The ops that are in the base. */
  readonly settled: Vector;
  /** Kept apart from the document, from which compaction may drop the newest id. */
  readonly clock: number;
  /** Of the last certificate applied. */
  readonly epoch: number;
  /** The last epoch that needs no report any more. */
  readonly reported: number;
  /** Under `stability`, what each replica is known to have seen; in this replica's own slot, what it has announced. */
  readonly heard: readonly Vector[] | null;
}

export function startingDurable({ text, replicas, certification }: Settings): Durable {
  const vector = zero(replicas);
  const heard = certification === 'stability' ? vector.map(() => vector) : null;
  return { base: documentOf(text), log: [], vector, settled: vector, clock: text.length, epoch: 0, reported: 0, heard };
}

export const editsOf = (ops: readonly Op[]): Edit[] => ops.map(({ edit }) => edit);

const foldedLogs = memo((base: Document) => memo((log: readonly Op[]) => fold(base, editsOf(log))));

/** Base and log together: what the replica reads and edits. */
export const current = ({ base, log }: Durable): Folded => foldedLogs(base)(log);

export function withHeard(durable: Durable, author: number, seen: Vector): Durable {
  const { heard } = durable;
  return heard ? { ...durable, heard: heard.with(author, join(heard[author], seen)) } : durable;
}

export function withOp(durable: Durable, op: Op): Durable {
  return {
    ...withHeard(durable, op.author, including(op.past, op)),
    log: [...durable.log, op].sort((first, second) => first.time - second.time || first.author - second.author),
    vector: including(durable.vector, op),
    clock: Math.max(durable.clock, op.time),
  };
}

export function reportOf({ vector, clock, log }: Durable, slot: number, epoch: number): Report<Op> {
  const ops = log.filter(({ author }) => author === slot);
  return { type: 'report', epoch, replica: replicaName(slot), vector, clock, ops };
}

/** The cut that a replica can vouch for alone: every op concurrent with it is already in the log. */
export function stableCut({ vector, heard, log, epoch }: Durable, slot: number): Certificate<Op> {
  const cut = (heard ?? []).filter((_, peer) => peer !== slot).reduce(meet, vector);
  return { type: 'certificate', epoch, cut, declared: log.filter((op) => !includes(cut, op)) };
}

export interface Settlement {
  readonly durable: Durable;
  /** The ops that left the log. */
  readonly ops: readonly Op[];
  /** The base with those ops, as the compactor found it. */
  readonly uncompacted: Document;
  readonly compaction: Compaction;
}

export function settle(durable: Durable, certificate: Certificate<Op>, rules: CompactionRules): Settlement {
  const { epoch, cut, declared } = certificate;
  const ops = durable.log.filter((op) => includes(cut, op));
  const uncompacted = fold(durable.base, editsOf(ops)).document;
  const compaction = compact(uncompacted, editsOf(declared), rules);
  return {
    ops,
    uncompacted,
    compaction,
    durable: {
      ...durable,
      base: compaction.document,
      log: durable.log.filter((op) => !includes(cut, op)),
      settled: join(durable.settled, meet(cut, durable.vector)),
      epoch,
      reported: Math.max(durable.reported, epoch),
    },
  };
}
