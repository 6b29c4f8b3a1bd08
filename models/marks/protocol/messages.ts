import type { Certificate, Proposal, Report } from '../../kit/protocol/certification.ts';
import { type Dot, dotName, replicaName, type Vector } from '../../kit/protocol/vector.ts';
import type { Edit } from '../document/document.ts';

export interface Op extends Dot {
  /** On the author's Lamport clock. */
  readonly time: number;
  /** What the author had seen before it. */
  readonly past: Vector;
  readonly edit: Edit;
}

export interface OpMessage {
  readonly type: 'op';
  readonly op: Op;
}

export interface Heartbeat {
  readonly type: 'heartbeat';
  readonly author: number;
  readonly vector: Vector;
}

export type ToReplica = OpMessage | Heartbeat | Proposal | Certificate<Op>;

export type Message = ToReplica | Report<Op>;

function editLabel(edit: Edit): string {
  if (edit.op === 'insert') return `insert ${edit.char}`;
  if (edit.op === 'delete') return 'delete';
  return edit.action === 'add' ? edit.type : `no ${edit.type}`;
}

/** Saved scenarios name messages by these labels, so they must not change. */
export function labelOf(message: Message): string {
  if (message.type === 'op') return `${dotName(message.op)} ${editLabel(message.op.edit)}`;
  if (message.type === 'heartbeat') return `${replicaName(message.author)} has ${message.vector.join(',')}`;
  return `${message.type} ${message.epoch}`;
}
