import type { Certificate, Proposal, Report, Stamp } from './certification.ts';
import type { Dot, Vector } from './vector.ts';

export interface Op<TEdit = unknown> extends Stamp {
  /** On the author's Lamport clock. */
  readonly time: number;
  readonly edit: TEdit;
}

export interface OpMessage<TEdit = unknown> {
  readonly type: 'op';
  readonly op: Op<TEdit>;
  /** The receiver has rejected it, as it may, and has put it aside for later. */
  readonly retried?: true;
}

export interface Heartbeat {
  readonly type: 'heartbeat';
  readonly author: number;
  readonly vector: Vector;
}

/** For replicas that pull: the author has made this op. */
export interface Notice extends Dot {
  readonly type: 'notice';
}

/** What the author has, in the type's own terms and in its twin's. */
export interface Summary<TData = unknown> {
  readonly type: 'summary';
  readonly author: number;
  /** Tells it from the author's other summaries and deltas. */
  readonly serial: number;
  readonly vector: Vector;
  readonly summary: TData;
  readonly shadow: TData;
}

/** The answer to a summary. `ops` are those that it should bring, of which the type is not told. */
export interface Delta<TEdit = unknown, TData = unknown> {
  readonly type: 'delta';
  readonly author: number;
  readonly serial: number;
  readonly ops: readonly Op<TEdit>[];
  readonly delta: TData;
  readonly shadow: TData;
}

export type ToReplica<TEdit = unknown> = OpMessage<TEdit> | Heartbeat | Proposal | Certificate<Op<TEdit>>;

export type Message<TEdit = unknown> = ToReplica<TEdit> | Report<Op<TEdit>> | Notice | Summary | Delta<TEdit>;

/** By time and then author. */
export const causalOrder = (first: Op, second: Op): number => first.time - second.time || first.author - second.author;
