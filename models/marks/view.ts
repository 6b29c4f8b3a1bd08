import type { SystemState } from '../../sim/index.ts';
import { replicasIn } from '../kit/replica/datatype.ts';
import { recordsOf } from './document/document.ts';
import type { Read } from './document/read.ts';
import type { ReplicaContext } from './protocol/context.ts';
import { current } from './protocol/durable.ts';
import { subjectRead, twinRead } from './protocol/reads.ts';
import type { Marks } from './replica/datatype.ts';

export interface ReplicaView {
  readonly twin: Read;
  readonly subject: Read;
  /** The ids that still have a record, in birth order. */
  readonly records: readonly number[];
}

export function replicaView(context: ReplicaContext): ReplicaView {
  const records = recordsOf(current(context.durable).document).map(({ id }) => id);
  return { twin: twinRead(context), subject: subjectRead(context), records };
}

export function marksView(state: SystemState): Record<string, ReplicaView & { epoch: number }> {
  const replicas = replicasIn<Marks>(state);
  return Object.fromEntries(
    replicas.map(({ id, context }) => [id, { ...replicaView(context), epoch: context.durable.epoch }]),
  );
}
