import type { Certificate, Proposal, Report } from '../kit/protocol/certification.ts';
import { type Dot, dotName, type Vector } from '../kit/protocol/vector.ts';
import type { Edit } from './adapters/adapter.ts';
import type { Update } from './documents.ts';

/** All that certification hears of an op. */
export interface Stamp extends Dot {
  /** What the author had seen before it. */
  readonly past: Vector;
}

export interface Op extends Stamp {
  /** `cleanup` is a change that the library made by itself, on an import. */
  readonly kind: Edit['kind'] | 'cleanup';
  readonly update: Update | null;
  /** What the author's twin made of the same edit, for the other twins. */
  readonly ghost: Update | null;
}

export interface OpMessage {
  readonly type: 'op';
  readonly op: Op;
}

export type ToReplica = OpMessage | Proposal | Certificate<Stamp>;

export type Message = ToReplica | Report<Stamp>;

/** Saved scenarios name messages by these labels, so they must not change. */
export const labelOf = (message: Message): string =>
  message.type === 'op' ? `${dotName(message.op)} ${message.op.kind}` : `${message.type} ${message.epoch}`;
