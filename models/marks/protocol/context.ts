import type { Certificate } from '../../kit/protocol/certification.ts';
import { covers, dotName, includes } from '../../kit/protocol/vector.ts';
import { anchorsOf, ascending, type Document, ROOT } from '../document/document.ts';
import { fold } from '../document/fold.ts';
import { type Durable, type Settlement, settle, startingDurable, withOp } from './durable.ts';
import type { Op } from './messages.ts';
import { rulesOf, type Settings } from './settings.ts';

/** What only properties may see. */
export interface Ghost {
  /** The same ops, never compacted. */
  readonly twin: Document;
  /** The names of the ops that the last cut declared and that have not arrived. */
  readonly awaited: readonly string[];
  /** What the compensation lemma may blame. Null unless cuts rewrite anchors, as it would only add states. */
  readonly suspects: { readonly straggler: boolean; readonly rewriteTargets: readonly number[] } | null;
}

export interface ReplicaContext {
  readonly settings: Settings;
  readonly durable: Durable;
  readonly ghost: Ghost;
}

export function startingContext(settings: Settings): ReplicaContext {
  const durable = startingDurable(settings);
  const suspects = settings.policy === 'reanchor' ? { straggler: false, rewriteTargets: [] } : null;
  return { settings, durable, ghost: { twin: durable.base, awaited: [], suspects } };
}

export const isDeclared = ({ ghost }: ReplicaContext, op: Op): boolean => ghost.awaited.includes(dotName(op));

/** Whether an op that arrives now was already on its way at a cut which this replica has applied. */
export function isStraggler(context: ReplicaContext, op: Op): boolean {
  const { vector, settled } = context.durable;
  return isDeclared(context, op) || (!includes(vector, op) && !covers(op.past, settled));
}

export function applyOp(context: ReplicaContext, op: Op): ReplicaContext {
  const { twin, awaited, suspects } = context.ghost;
  const ghost: Ghost = {
    twin: fold(twin, [op.edit]).document,
    awaited: awaited.length > 0 ? awaited.filter((name) => name !== dotName(op)) : awaited,
    suspects: suspects && isStraggler(context, op) ? { ...suspects, straggler: true } : suspects,
  };
  return { ...context, durable: withOp(context.durable, op), ghost };
}

function rewriteTargetsOf({ uncompacted, compaction }: Settlement): number[] {
  const before = new Map(uncompacted.marks.map((mark) => [mark.id, anchorsOf(mark)]));
  return compaction.document.marks.flatMap((mark) =>
    anchorsOf(mark).filter((id, index) => id !== ROOT && id !== before.get(mark.id)?.[index]),
  );
}

export function settlementOf({ durable, settings }: ReplicaContext, certificate: Certificate<Op>): Settlement {
  return settle(durable, certificate, rulesOf(settings).compaction);
}

export function applyCertificate(
  context: ReplicaContext,
  certificate: Certificate<Op>,
  settlement = settlementOf(context, certificate),
): ReplicaContext {
  const { twin, suspects } = context.ghost;
  const { durable } = settlement;
  const awaited = certificate.declared.filter((op) => !includes(durable.vector, op)).map(dotName);
  const ghost: Ghost = {
    twin,
    awaited,
    suspects: suspects && {
      // A declared op that is already in the log is as late for the base as one still in flight.
      straggler: suspects.straggler || awaited.length < certificate.declared.length,
      rewriteTargets: [...new Set([...suspects.rewriteTargets, ...rewriteTargetsOf(settlement)])].sort(ascending),
    },
  };
  return { ...context, durable, ghost };
}
