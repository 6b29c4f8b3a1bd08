import type { StepRecord, SystemState } from '../../../sim/index.ts';
import type { Certificate } from '../../kit/protocol/certification.ts';
import { includes } from '../../kit/protocol/vector.ts';
import { isStraggler, type ReplicaContext, settlementOf } from '../protocol/context.ts';
import { type Settlement, stableCut } from '../protocol/durable.ts';
import type { Message, Op } from '../protocol/messages.ts';
import { rulesOf } from '../protocol/settings.ts';
import { replicaMachine } from './machine.ts';

/** A replica in one step, with the event that it handled. */
interface Part {
  readonly replica: string;
  readonly event: Message | { readonly type: 'compact' } | undefined;
  readonly before: ReplicaContext;
  readonly after: ReplicaContext;
}

/** The step's own actor if it is a replica, or else a replica that it called. */
function partOf({ step, event, calls, before, after }: StepRecord): Part | undefined {
  const contextIn = (state: SystemState, id: string): ReplicaContext | undefined =>
    state.all(replicaMachine).find((replica) => replica.id === id)?.context;
  for (const { to: replica, event: handled } of [{ to: step.actor, event }, ...calls]) {
    const [first, last] = [contextIn(before, replica), contextIn(after, replica)];
    if (first && last) return { replica, event: handled as Part['event'], before: first, after: last };
  }
  return undefined;
}

export interface AppliedCut extends Settlement {
  readonly replica: string;
  readonly certificate: Certificate<Op>;
  readonly before: ReplicaContext;
}

/** The cut that this step applied, if any. Its `ops` are those that it settled. */
export function cutIn(record: StepRecord): AppliedCut | undefined {
  const part = partOf(record);
  if (!part || part.before.durable === part.after.durable) return undefined;
  const { replica, event, before } = part;
  const certificate = event?.type === 'compact' ? stableCut(before.durable, before.settings.slot) : event;
  if (certificate?.type !== 'certificate') return undefined;
  return { replica, certificate, before, ...settlementOf(before, certificate) };
}

export interface Arrival {
  readonly replica: string;
  readonly op: Op;
  readonly straggler: boolean;
  /** It had arrived before. */
  readonly repeated: boolean;
  /** The replica knew so, and dropped it. */
  readonly ignored: boolean;
}

/** The op that this step delivered, if any. */
export function arrivalIn(record: StepRecord): Arrival | undefined {
  const part = partOf(record);
  if (part?.event?.type !== 'op') return undefined;
  const { replica, before } = part;
  const { op } = part.event;
  return {
    replica,
    op,
    straggler: isStraggler(before, op),
    repeated: includes(before.durable.vector, op),
    ignored: rulesOf(before.settings).isDuplicate(before.durable, op),
  };
}

/** The op that this step's actor made, if any. */
export function mintedIn(record: StepRecord): Op | undefined {
  const part = partOf(record);
  if (part?.replica !== record.step.actor) return undefined;
  const { slot } = part.before.settings;
  const seq = part.before.durable.vector[slot] + 1;
  return part.after.durable.log.find((op) => op.author === slot && op.seq === seq);
}
