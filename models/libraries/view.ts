import type { SystemState } from '../../sim/index.ts';
import type { Span } from './adapters/adapter.ts';
import { replicasIn } from './replica.ts';

export interface ReplicaView {
  readonly subject: readonly Span[];
  readonly twin: readonly Span[];
  /** The history that each keeps, in the adapter's unit. */
  readonly size: { readonly subject: number; readonly twin: number };
  readonly compactions: number;
  /** What the library threw. */
  readonly failure: string | null;
}

/** By replica id; empty for a state of any other model. It loads no library. */
export function libraryView(state: SystemState): Record<string, ReplicaView> {
  return Object.fromEntries(
    replicasIn(state).map(({ id, context: { document, ghost, epoch } }) => [
      id,
      {
        subject: document.read,
        twin: ghost.twin.read,
        size: { subject: document.size, twin: ghost.twin.size },
        compactions: epoch,
        failure: document.failure ?? ghost.twin.failure,
      },
    ]),
  );
}
