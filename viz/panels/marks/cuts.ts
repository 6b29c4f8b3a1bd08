import { memo } from '../../../models/kit/common/memo.ts';
import { replicasIn } from '../../../models/kit/replica/datatype.ts';
import type { ReplicaContext } from '../../../models/marks/protocol/context.ts';
import { MARKS_REPLICA } from '../../../models/marks/replica/datatype.ts';
import { type AppliedCut, cutIn } from '../../../models/marks/replica/steps.ts';
import type { Trace } from '../../../sim/viewer.ts';

export interface TimedCut extends AppliedCut {
  readonly frame: number;
}

export function replicasOf({ frames }: Trace): string[] {
  return replicasIn(frames[0].state, MARKS_REPLICA).map(({ id }) => id);
}

export function contextAt({ frames }: Trace, frame: number, replica: string): ReplicaContext {
  return frames[frame].state.actor(replica).context as ReplicaContext;
}

/** By frame, the last cut that each replica has applied. Made once, so that no frame searches the trace. */
export const cutsOf = memo(({ frames }: Trace): ReadonlyMap<string, TimedCut>[] => {
  let last = new Map<string, TimedCut>();
  return frames.map(({ record }, frame) => {
    const cut = record && cutIn(record);
    if (cut) last = new Map(last).set(cut.replica, { ...cut, frame });
    return last;
  });
});
