import type { StepRecord } from '../../../sim/index.ts';
import { certificateIn, type Part, partOf } from '../../kit/model/steps.ts';
import type { Certificate } from '../../kit/protocol/certification.ts';
import { includes } from '../../kit/protocol/vector.ts';
import { compactionBetween } from '../compaction/compact.ts';
import { isStraggler, type ReplicaContext } from '../protocol/context.ts';
import { editsOf, type Settlement, settledBy } from '../protocol/durable.ts';
import type { Op } from '../protocol/messages.ts';
import { rulesOf } from '../protocol/settings.ts';
import type { Marks } from './datatype.ts';

export interface AppliedCut extends Settlement {
  readonly replica: string;
  readonly certificate: Certificate<Op>;
  readonly before: ReplicaContext;
}

/** What the cut did is read off the two states, so it is true of any rules. */
export function appliedCut({ replica, before, after }: Part<Marks>, certificate: Certificate<Op>): AppliedCut {
  const settled = settledBy(before.durable, certificate);
  const toFreeze = rulesOf(before.settings).compaction.freeze(editsOf(certificate.declared));
  const compaction = compactionBetween(settled.uncompacted, after.durable.base, toFreeze);
  return { replica, certificate, before, ...settled, compaction, durable: after.durable };
}

/** The cut that this step applied, if any. Its `ops` are those that it settled. */
export function cutIn(record: StepRecord): AppliedCut | undefined {
  const part = partOf<Marks>(record);
  const certificate = part && certificateIn(part);
  return part && certificate && appliedCut(part, certificate);
}

export interface Arrival {
  readonly op: Op;
  readonly straggler: boolean;
  /** It had arrived before. */
  readonly repeated: boolean;
  /** The replica dropped it. */
  readonly ignored: boolean;
}

export function arrivalOf({ before, after }: Part<Marks>, op: Op): Arrival {
  return {
    op,
    straggler: isStraggler(before, op),
    repeated: includes(before.durable.vector, op),
    ignored: after.durable.log.length === before.durable.log.length,
  };
}

/** The op that this step delivered, if any. */
export function arrivalIn(record: StepRecord): Arrival | undefined {
  const part = partOf<Marks>(record);
  return part?.event?.type === 'op' ? arrivalOf(part, part.event.op) : undefined;
}
