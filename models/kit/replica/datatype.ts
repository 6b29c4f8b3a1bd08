import type { EventObject } from 'xstate';
import type { ActorState, Effect, SystemState } from '../../../sim/index.ts';
import type { Certificate, Report } from '../protocol/certification.ts';
import type { Durable, Settings } from '../protocol/durable.ts';
import type { Delta, Op } from '../protocol/messages.ts';

/** The types that a replicated type fills in. The chart handles them all as opaque. */
export interface Shapes {
  readonly settings: Settings;
  readonly base: unknown;
  /** A user's step. */
  readonly event: EventObject;
  /** What an op carries for the other replicas. */
  readonly edit: unknown;
  /** What a cut did, for the twin to judge. `echo` is the edit of a compaction that the peers need. */
  readonly settlement: { readonly durable: Durable; readonly echo?: unknown };
  readonly ghost: unknown;
  /** What an op carries for the other twins. */
  readonly shadow: unknown;
}

/** All that the protocol may see of a replica. */
export interface Subject<T extends Shapes = Shapes> {
  readonly settings: T['settings'];
  readonly durable: Durable<T['base'], T['edit']>;
}

export interface ReplicaContext<T extends Shapes = Shapes> extends Subject<T> {
  /** What only the twin and the properties may see. */
  readonly ghost: T['ghost'];
}

export type Replica<T extends Shapes = Shapes> = ActorState<ReplicaContext<T>>;

export interface Receipt<T extends Shapes = Shapes> {
  readonly base: T['base'];
  /** A change that the type made by itself, and that the peers need. */
  readonly echo?: T['edit'];
  /** Why the op is not logged: the replica had it already, or has refused it for now. */
  readonly unlogged?: 'repeated' | 'rejected';
}

/** What is under test. No method is given the ghost, so none can take a hint from the twin. */
export interface Datatype<T extends Shapes = Shapes> {
  /** A Lamport time that the step sets, in place of the clock's next. */
  timeOf?(event: T['event']): number | undefined;
  edit(subject: Subject<T>, event: T['event'], time: number): { base: T['base']; edit: T['edit'] };
  /** Whether the replica drops the op unread. */
  isDuplicate(subject: Subject<T>, op: Op<T['edit']>): boolean;
  receive(subject: Subject<T>, op: Op<T['edit']>): Receipt<T>;
  /** Leaves out of a report what this type has no use for. */
  report?(subject: Subject<T>, report: Report<Op<T['edit']>>): Report;
  compact(subject: Subject<T>, certificate: Certificate<Op<T['edit']>>): T['settlement'];
  /** The base after a crash, if that is not simply the one before it. */
  restart?(subject: Subject<T>): T['base'];
  /** The base with which a replica joins, given its sponsor's state. `term` counts its times as a member. */
  join?(subject: Subject<T>, sponsor: Subject<T>['durable'], term: number): T['base'];
}

export type ShadowedOp<T extends Shapes = Shapes> = Op<T['edit']> & { readonly shadow?: T['shadow'] };

export interface Followed<T extends Shapes = Shapes> {
  readonly ghost: T['ghost'];
  readonly signals?: readonly Effect[];
  readonly shadow?: T['shadow'];
}

/** The same replica in a world where nobody compacts. Each method gets the context from before the step. */
export interface Twin<T extends Shapes = Shapes> {
  edit(context: ReplicaContext<T>, op: Op<T['edit']>, event: T['event']): Followed<T>;
  /** A `shadow` travels even if the subject has no echo: then with the edit `blank`. */
  receive(context: ReplicaContext<T>, op: ShadowedOp<T>): Followed<T> & { readonly blank?: T['edit'] };
  compact(
    context: ReplicaContext<T>,
    certificate: Certificate<Op<T['edit']>>,
    settlement: T['settlement'],
  ): Followed<T> & { readonly collected: boolean };
  join?(context: ReplicaContext<T>, sponsor: T['ghost'], term: number): T['ghost'];
}

/** How a type syncs if it sends no updates. `TData` is a summary or a delta. */
export interface Pulling<T extends Shapes = Shapes, TData = unknown> {
  readonly subject: {
    summary(subject: Subject<T>): { base: T['base']; summary: TData };
    /** `ops` are all that the replica has, in causal order. */
    delta(subject: Subject<T>, summary: TData): { base: T['base']; delta: TData; ops: readonly Op<T['edit']>[] };
    merge(subject: Subject<T>, answer: Delta<T['edit'], TData>): Receipt<T>;
  };
  readonly twin: {
    summary(context: ReplicaContext<T>): { ghost: T['ghost']; shadow: TData };
    delta(context: ReplicaContext<T>, summary: TData): { ghost: T['ghost']; shadow: TData };
    merge(context: ReplicaContext<T>, answer: Delta<T['edit'], TData>): ReturnType<Twin<T>['receive']>;
  };
}

/** A replicated type, as the chart runs it. */
export interface Replicated<T extends Shapes = Shapes> {
  /** The chart's id, and a tag by which views and panels know its replicas. */
  readonly id: string;
  /** The names of a user's steps. */
  readonly edits: readonly string[];
  readonly subject: Datatype<T>;
  readonly twin: Twin<T>;
  readonly pulling?: Pulling<T>;
  /** Saved scenarios name messages by these labels, so they must not change. */
  label(edit: T['edit']): string;
}

/** By slot. Empty for a state of a model with no such replicas. */
export const replicasIn = <T extends Shapes = Shapes>(state: SystemState, tag = 'replica'): Replica<T>[] =>
  state.ids.map((id) => state.actor(id) as Replica<T>).filter((actor) => actor.hasTag(tag));
