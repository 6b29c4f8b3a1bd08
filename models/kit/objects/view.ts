import type { SystemState } from '../../../sim/index.ts';
import { replicasIn } from '../replica/datatype.ts';
import type { Encoded } from './codec.ts';
import type { Objects } from './datatype.ts';

export interface ObjectView<TRead> {
  readonly subject: TRead;
  readonly twin: TRead;
  /** The history that each keeps, in the type's own unit. */
  readonly size: { readonly subject: number; readonly twin: number };
  readonly compactions: number;
  /** What the type threw. */
  readonly failure: string | null;
}

/** By replica id; empty for a state of any other model. It loads no library. */
export function objectView<TRead>(
  state: SystemState,
  tag: string,
  shown: (read: Encoded) => TRead,
): Record<string, ObjectView<TRead>> {
  return Object.fromEntries(
    replicasIn<Objects>(state, tag).map(({ id, context: { durable, ghost } }) => {
      const { copy, compactions } = durable.base;
      const size = { subject: copy.size, twin: ghost.twin.size };
      const failure = (copy.failure ?? ghost.twin.failure)?.message ?? null;
      return [id, { subject: shown(copy.read), twin: shown(ghost.twin.read), size, compactions, failure }];
    }),
  );
}
