import type { Op as AnyOp } from '../../kit/protocol/messages.ts';
import type { Edit } from '../document/document.ts';

export type Op = AnyOp<Edit>;

export function editLabel(edit: Edit): string {
  if (edit.op === 'insert') return `insert ${edit.char}`;
  if (edit.op === 'delete') return 'delete';
  return edit.action === 'add' ? edit.type : `no ${edit.type}`;
}
