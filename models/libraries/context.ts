import type { Certificate, Report } from '../kit/protocol/certification.ts';
import { includes, including, replicaName, type Vector, zero } from '../kit/protocol/vector.ts';
import type { Edit } from './adapters/adapter.ts';
import { type Copy, type Documents, emptyCopy, type Update } from './documents.ts';
import type { Op, Stamp } from './messages.ts';
import { type Flaw, rulesOf } from './rules.ts';

export interface Settings {
  readonly slot: number;
  readonly flaws: readonly Flaw[];
  /** The update that wrote the starting text. */
  readonly seed: Update;
}

export interface ReplicaContext {
  readonly settings: Settings;
  readonly document: Copy;
  readonly vector: Vector;
  /** By author, then in order. */
  readonly ops: readonly Op[];
  /** Where it last compacted. */
  readonly settled: Vector;
  /** The last certificate applied, and the last proposal answered. */
  readonly epoch: number;
  readonly reported: number;
  /** The same replica in a world with the same edits and deliveries, where nobody compacts. */
  readonly ghost: { readonly twin: Copy };
}

/** A new context, and the op that it has to send. */
export interface Change {
  readonly context: ReplicaContext;
  readonly minted?: Op;
}

const SEED_PEER = 1;

export function startingContexts(
  documents: Documents,
  { replicas, text, flaws }: { replicas: number; text: string; flaws: readonly Flaw[] },
): ReplicaContext[] {
  const written = documents.apply(emptyCopy(SEED_PEER, false), { edit: { kind: 'insert', at: 0, text } });
  const seed = written.update;
  if (seed === null) throw new Error(`The adapter gave no update for the starting text. ${written.copy.failure ?? ''}`);
  const none = zero(replicas);
  return none.map((_, slot) => {
    const seeded = (compacts: boolean): Copy =>
      documents.apply(emptyCopy(SEED_PEER + 1 + slot, compacts), { receive: seed }).copy;
    return {
      settings: { slot, flaws, seed },
      document: seeded(rulesOf(flaws).compacts),
      vector: none,
      ops: [],
      settled: none,
      epoch: 0,
      reported: 0,
      ghost: { twin: seeded(false) },
    };
  });
}

function withOp(context: ReplicaContext, op: Op): ReplicaContext {
  if (includes(context.vector, op)) return context;
  const ops = [...context.ops, op].sort((first, second) => first.author - second.author || first.seq - second.seq);
  return { ...context, ops, vector: including(context.vector, op) };
}

type Applied = ReturnType<Documents['apply']>;

function changed(context: ReplicaContext, kind: Op['kind'], own: Applied, twin: Applied): Change {
  const next = { ...context, document: own.copy, ghost: { twin: twin.copy } };
  if (own.update === null && twin.update === null) return { context: next };
  const { vector: past, settings } = context;
  const author = settings.slot;
  const minted = { author, seq: past[author] + 1, past, kind, update: own.update, ghost: twin.update };
  return { context: withOp(next, minted), minted };
}

export function afterEdit(documents: Documents, context: ReplicaContext, edit: Edit): Change {
  const edited = (copy: Copy): Applied => documents.apply(copy, { edit });
  return changed(context, edit.kind, edited(context.document), edited(context.ghost.twin));
}

/** A duplicate reaches the library too: to ignore it is the library's job. */
export function afterImport(documents: Documents, context: ReplicaContext, op: Op): Change {
  const imported = (copy: Copy, update: Update | null): Applied =>
    update === null ? { copy, update } : documents.apply(copy, { receive: update });
  const own = imported(context.document, op.update);
  return changed(withOp(context, op), 'cleanup', own, imported(context.ghost.twin, op.ghost));
}

export function afterCut(
  documents: Documents,
  context: ReplicaContext,
  certificate: Certificate<Stamp>,
): ReplicaContext {
  const { settings, ops } = context;
  const rules = rulesOf(settings.flaws);
  const settled = rules.cut(certificate, ops);
  const updates = ops.flatMap((op) => (includes(settled, op) && op.update !== null ? op.update : []));
  const document = rules.compact(documents, context.document, [settings.seed, ...updates]);
  return { ...context, document, settled, epoch: certificate.epoch };
}

export function reportOf({ settings: { slot }, vector, ops }: ReplicaContext, epoch: number): Report<Stamp> {
  const own = ops.filter(({ author }) => author === slot).map(({ author, seq, past }) => ({ author, seq, past }));
  return { type: 'report', epoch, replica: replicaName(slot), vector, ops: own };
}
