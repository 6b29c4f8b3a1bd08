import type { AnyEvent } from './machine.ts';

/** `true` allows a fault without limit; a number is its budget for the whole system. */
export type Allowance = boolean | number;

export interface NetworkOptions {
  /** The step `drop` loses a message. */
  drop?: Allowance;
  /** A lost message keeps its place and arrives after the step `resend`, which is bound to happen. */
  resend?: boolean;
  /**
   * The step `duplicate` delivers a message and leaves it in place or, on an ordered link, delivers an earlier one again.
   * `unordered({ duplicate: true })` needs no such step: a message, once sent, stays deliverable for good.
   */
  duplicate?: Allowance;
  /** The step `partition` holds up one direction of one link until `heal`, which is bound to happen. */
  partition?: Allowance;
  /**
   * A short name for a message, in diagrams and in scenario steps, which otherwise spell the whole message out.
   * Different messages in flight on one link need different labels.
   */
  label?(message: AnyEvent): string;
}

export interface Network extends NetworkOptions {
  readonly order: 'fifo' | 'unordered' | 'causal';
}

/** Each link delivers in the order of sending. */
export function fifo(options: NetworkOptions = {}): Network {
  return { ...options, order: 'fifo' };
}

/** Any message in flight may arrive next. */
export function unordered(options: NetworkOptions = {}): Network {
  return { ...options, order: 'unordered' };
}

/** A message waits for all messages to its destination that were sent in its causal past. */
export function causal(options: NetworkOptions = {}): Network {
  return { ...options, order: 'causal' };
}

/** Whether a message, once sent, stays deliverable for good. */
export function isDuplicating({ order, duplicate }: Network): boolean {
  return order === 'unordered' && duplicate === true;
}
