import { type Effect, send } from '../../../sim/index.ts';
import type { Certificate, Proposal } from '../protocol/certification.ts';
import { CERTIFIER } from '../protocol/certifier.ts';
import { type Durable, reportOf, withOp, withReported } from '../protocol/durable.ts';
import type { Op, OpMessage } from '../protocol/messages.ts';
import { replicaName } from '../protocol/vector.ts';
import type { ReplicaContext, Replicated, ShadowedOp, Shapes, Twin } from './datatype.ts';

export type JournalEntry<TEdit = unknown> =
  { readonly op: Op<TEdit> } | { readonly certificate: Certificate<Op<TEdit>> } | { readonly proposal: Proposal };

/** What one event does to a replica. */
export interface ReplicaChange {
  readonly durable: Durable;
  readonly ghost: unknown;
  readonly entry?: JournalEntry;
  readonly effects?: readonly Effect[];
  /** An op of its own, for the peers. */
  readonly minted?: Op;
}

function nextOp({ vector }: Durable, author: number, time: number, edit: unknown): Op {
  return { author, seq: vector[author] + 1, time, past: vector, edit };
}

const shadowed = (op: Op, shadow: unknown): ShadowedOp => (shadow === undefined ? op : { ...op, shadow });

export function onEdit({ subject, twin }: Replicated, context: ReplicaContext, event: Shapes['event']): ReplicaChange {
  const { durable, settings } = context;
  const time = subject.timeOf?.(event) ?? durable.clock + 1;
  const { base, edit } = subject.edit(context, event, time);
  const op = nextOp(durable, settings.slot, time, edit);
  const { ghost, shadow, signals: effects } = twin.edit(context, op, event);
  const minted = shadowed(op, shadow);
  return { durable: withOp({ ...durable, base }, minted), ghost, effects, minted, entry: { op } };
}

/** Mints an op if the type or its twin has made a change of its own. */
export function withEcho(
  { settings }: ReplicaContext,
  durable: Durable,
  echo: unknown,
  { ghost, signals: effects, shadow, blank }: ReturnType<Twin['receive']>,
): ReplicaChange {
  if (echo === undefined && shadow === undefined) return { durable, ghost, effects };
  const minted = shadowed(nextOp(durable, settings.slot, durable.clock + 1, echo ?? blank), shadow);
  return { durable: withOp(durable, minted), ghost, effects, minted };
}

export function onOp({ subject, twin }: Replicated, context: ReplicaContext, message: OpMessage): ReplicaChange {
  const { op } = message;
  const { slot } = context.settings;
  const { base, echo, unlogged } = subject.receive(context, op);
  const taken = base === context.durable.base ? context.durable : { ...context.durable, base };
  if (unlogged === 'rejected') {
    return { durable: taken, ghost: context.ghost, effects: [send(replicaName(slot), { ...message, retried: true })] };
  }
  const durable = unlogged ? taken : withOp(taken, op);
  return Object.assign(withEcho(context, durable, echo, twin.receive(context, op)), { entry: { op } });
}

/** `more` is laid over the report. */
export function onProposal(
  { subject }: Replicated,
  context: ReplicaContext,
  proposal: Proposal,
  more?: object,
): ReplicaChange {
  const { durable, settings, ghost } = context;
  const report = reportOf(durable, settings.slot, proposal);
  return {
    durable: withReported(durable, proposal),
    ghost,
    entry: { proposal },
    effects: [send(CERTIFIER, { ...(subject.report?.(context, report) ?? report), ...more })],
  };
}

export function onCertificate(
  { subject, twin }: Replicated,
  context: ReplicaContext,
  certificate: Certificate<Op>,
): ReplicaChange & { readonly collected: boolean } {
  const settlement = subject.compact(context, certificate);
  const followed = twin.compact(context, certificate, settlement);
  const change = withEcho(context, settlement.durable, settlement.echo, followed);
  // In Node 20, a spread that adds fields is slow enough to show in a search.
  return Object.assign(change, { collected: followed.collected, entry: { certificate } });
}
