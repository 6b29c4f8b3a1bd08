import type { AnyEventObject } from 'xstate';
import type { StepRecord } from '../../../sim/index.ts';
import type { Certificate } from '../protocol/certification.ts';
import { ownCut } from '../protocol/durable.ts';
import type { Op } from '../protocol/messages.ts';
import { type ReplicaContext, replicasIn, type Shapes } from '../replica/datatype.ts';

/** A replica in one step, with the event that it handled. */
export interface Part<T extends Shapes = Shapes> {
  readonly replica: string;
  readonly event: AnyEventObject | undefined;
  readonly before: ReplicaContext<T>;
  readonly after: ReplicaContext<T>;
}

/** The step's own actor if it is a replica, or else a replica that it called. */
export function partOf<T extends Shapes>({ step, event, calls, before, after }: StepRecord): Part<T> | undefined {
  for (const { to: replica, event: handled } of [{ to: step.actor, event }, ...calls]) {
    const [first, last] = [before, after].map((state) => replicasIn<T>(state).find(({ id }) => id === replica));
    if (first && last) return { replica, event: handled, before: first.context, after: last.context };
  }
  return undefined;
}

/** The certificate that the replica applied, be it one of its own. */
export function certificateIn<T extends Shapes>({
  event,
  before,
  after,
}: Part<T>): Certificate<Op<T['edit']>> | undefined {
  if (event?.type === 'compact') return ownCut(before.durable, before.settings.slot);
  const isApplied = event?.type === 'certificate' && after.durable.epoch !== before.durable.epoch;
  return isApplied ? (event as Certificate<Op<T['edit']>>) : undefined;
}

/** The op that this step's actor made, if any. */
export function mintedIn<T extends Shapes>(record: StepRecord): Op<T['edit']> | undefined {
  const part = partOf<T>(record);
  if (part?.replica !== record.step.actor) return undefined;
  const { slot } = part.before.settings;
  const seq = part.before.durable.vector[slot] + 1;
  return part.after.durable.log.find((op) => op.author === slot && op.seq === seq);
}
