import { halfOf, type Part } from '../directory/disk.ts';
import type { SystemCall } from '../directory/machine.ts';
import { ownFile, type ProcessContext, rulesFor } from './context.ts';

const CALLS = ['create', 'write', 'fsync', 'rename', 'list', 'stat', 'read', 'unlink', 'lock', 'unlock'] as const;

export type CallName = (typeof CALLS)[number];

export function isCall(name: string): name is CallName {
  return CALLS.some((call) => call === name);
}

/** When a process makes its next call is the scheduler's choice. */
export function callChoices({ events }: { events: readonly string[] }): Partial<Record<CallName, object>> {
  return Object.fromEntries(CALLS.filter((name) => events.includes(name)).map((name) => [name, {}]));
}

export function publication(context: ProcessContext): { target: string; scratch: string; half: Part } {
  const [write, target] = [context.job?.write, ownFile(context)];
  if (!write || !target) throw new Error(`${context.self.id} has nothing to publish`);
  const scratch = rulesFor(context).scratchName(target, write.unique);
  return { target, scratch, half: halfOf(write.unique, write.body, write.bytes) };
}

/** The system call `type`, with the arguments that the process gives it now. */
export function requestOf(context: ProcessContext, type: CallName): SystemCall {
  const by = context.self.id;
  switch (type) {
    case 'create': {
      const { scratch, half } = publication(context);
      return { type, by, path: scratch, inode: half.source };
    }
    case 'write':
      return { type, by, part: publication(context).half };
    case 'rename': {
      const { scratch, target } = publication(context);
      return { type, by, path: scratch, to: target };
    }
    case 'stat':
    case 'read':
    case 'unlink':
      return { type, by, path: context.queue[0] };
    default:
      return { type, by };
  }
}
