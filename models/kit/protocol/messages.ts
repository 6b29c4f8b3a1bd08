import type { Certificate, Proposal, Report, Stamp } from './certification.ts';
import type { Vector } from './vector.ts';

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

export type ToReplica<TEdit = unknown> = OpMessage<TEdit> | Heartbeat | Proposal | Certificate<Op<TEdit>>;

export type Message<TEdit = unknown> = ToReplica<TEdit> | Report<Op<TEdit>>;

/** By time and then author. */
export const causalOrder = (first: Op, second: Op): number => first.time - second.time || first.author - second.author;
