import { halfOf, type Part } from '../directory/disk.ts';
import type { SystemCall } from '../directory/machine.ts';
import { publishedName, quarantineName } from '../rules/names.ts';
import { currentEntry, ownFile, type ProcessContext, rulesFor } from './context.ts';
import { uniqueInRun, writeInRun } from './runs.ts';

/** `quarantine` and `restore` are renames too: of a judged file out of the way, and back. */
const CALLS = [
  'create',
  'write',
  'fsync',
  'rename',
  'list',
  'stat',
  'read',
  'unlink',
  'lock',
  'unlock',
  'quarantine',
  'restore',
] as const;

export type CallName = (typeof CALLS)[number];

export function isCall(name: string): name is CallName {
  return CALLS.some((call) => call === name);
}

/** When a process makes its next call is the scheduler's choice. */
export function callChoices({ events }: { events: readonly string[] }): Partial<Record<CallName, object>> {
  return Object.fromEntries(CALLS.filter((name) => events.includes(name)).map((name) => [name, {}]));
}

export function publication(context: ProcessContext): { target: string; scratch: string; half: Part } {
  const [write, actor, own] = [writeInRun(context), context.job?.actor, ownFile(context)];
  if (!write || !actor || !own) throw new Error(`${context.self.id} has nothing to publish`);
  const scratch = rulesFor(context).scratchName(own, write.unique);
  const target = publishedName(actor, write.unique, context.self.policy.naming);
  return { target, scratch, half: halfOf(write.unique, write.body, write.bytes) };
}

function inQuarantine({ self, run, queue }: ProcessContext): string {
  return quarantineName(queue[0], uniqueInRun(self.id, run));
}

/** Where the file that the process is dealing with is now. */
export function currentPath(context: ProcessContext): string {
  return context.quarantined ? inQuarantine(context) : context.queue[0];
}

function ifSuperseded(context: ProcessContext): { superseded?: string } {
  const entry = currentEntry(context);
  return entry?.verdict === 'superseded' && entry.ghost ? { superseded: entry.ghost.inode } : {};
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
      return { type, by, path: currentPath(context) };
    case 'unlink':
      return { type, by, path: currentPath(context), ...ifSuperseded(context) };
    case 'quarantine':
      return { type: 'rename', by, path: context.queue[0], to: inQuarantine(context), ...ifSuperseded(context) };
    case 'restore':
      return { type: 'rename', by, path: inQuarantine(context), to: context.queue[0], noReplace: true };
    default:
      return { type, by };
  }
}
