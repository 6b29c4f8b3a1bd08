import type { Certificate } from '../../kit/protocol/certification.ts';
import { covers, dotName, includes } from '../../kit/protocol/vector.ts';
import { anchorsOf, ascending, type Document, ROOT } from '../document/document.ts';
import { fold } from '../document/fold.ts';
import { type Durable, type Settlement, startingDurable } from './durable.ts';
import type { Op } from './messages.ts';
import type { Settings } from './settings.ts';

/** What only properties may see. */
export interface Ghost {
  /** The same ops, never compacted. */
  readonly twin: Document;
  /** The names of the ops that the last cut declared and that have not arrived. */
  readonly awaited: readonly string[];
  /** What the compensation lemma may blame. Null unless cuts rewrite anchors, as it would only add states. */
  readonly suspects: { readonly straggler: boolean; readonly rewriteTargets: readonly number[] } | null;
}

/** All that the protocol may see. */
export interface Subject {
  readonly settings: Settings;
  readonly durable: Durable;
}

export interface ReplicaContext extends Subject {
  readonly ghost: Ghost;
}

export function startingContext(settings: Settings, rewrites = settings.policy === 'reanchor'): ReplicaContext {
  const durable = startingDurable(settings);
  const suspects = rewrites ? { straggler: false, rewriteTargets: [] } : null;
  return { settings, durable, ghost: { twin: durable.base, awaited: [], suspects } };
}

export const isDeclared = ({ ghost }: ReplicaContext, op: Op): boolean => ghost.awaited.includes(dotName(op));

/** Whether an op that arrives now was already on its way at a cut which this replica has applied. */
export function isStraggler(context: ReplicaContext, op: Op): boolean {
  const { vector, settled } = context.durable;
  return isDeclared(context, op) || (!includes(vector, op) && !covers(op.past, settled));
}

export function ghostAfterOp(context: ReplicaContext, op: Op): Ghost {
  const { twin, awaited, suspects } = context.ghost;
  return {
    twin: fold(twin, [op.edit]).document,
    awaited: awaited.length > 0 ? awaited.filter((name) => name !== dotName(op)) : awaited,
    suspects: suspects && isStraggler(context, op) ? { ...suspects, straggler: true } : suspects,
  };
}

function rewriteTargetsOf({ uncompacted, compaction }: Settlement): number[] {
  const before = new Map(uncompacted.marks.map((mark) => [mark.id, anchorsOf(mark)]));
  return compaction.document.marks.flatMap((mark) =>
    anchorsOf(mark).filter((id, index) => id !== ROOT && id !== before.get(mark.id)?.[index]),
  );
}

export function ghostAfterCut({ twin, suspects }: Ghost, { declared }: Certificate, settlement: Settlement): Ghost {
  const awaited = declared.filter((op) => !includes(settlement.durable.vector, op)).map(dotName);
  return {
    twin,
    awaited,
    suspects: suspects && {
      // A declared op that is already in the log is as late for the base as one still in flight.
      straggler: suspects.straggler || awaited.length < declared.length,
      rewriteTargets: [...new Set([...suspects.rewriteTargets, ...rewriteTargetsOf(settlement)])].sort(ascending),
    },
  };
}
