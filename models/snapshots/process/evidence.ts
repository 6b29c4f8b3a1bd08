import type { Result } from '../directory/calls.ts';
import { sameStamp } from '../directory/disk.ts';
import { isCandidate } from '../names.ts';
import type { Reading } from '../snapshot.ts';
import { isDroppable, verdictsOf } from '../verdicts.ts';
import { type Entry, ownFile, type ProcessContext, rulesFor } from './context.ts';

type Change = Partial<ProcessContext>;

export function readingOf({ body, error }: Result): Reading {
  return body ?? { kind: error === 'ENOENT' ? 'absent' : 'unreadable' };
}

function changeCurrent({ entries, queue }: ProcessContext, change: (entry: Entry) => Partial<Entry>): Entry[] {
  return entries.map((entry) => (entry.name === queue[0] ? { ...entry, ...change(entry) } : entry));
}

/** A boot that reads its own file first never takes that file from the survey. */
function noteDeleted(context: ProcessContext, result: Result): Change {
  if (context.self.role !== 'boot') return {};
  const skipped = rulesFor(context).selector.ownFirst ? ownFile(context) : null;
  const fresh = result.ghost?.deleted?.filter(({ name }) => name !== skipped) ?? [];
  return { ghost: { deleted: [...context.ghost.deleted, ...fresh] } };
}

export function noteOwnFileAbsent(_: ProcessContext, result: Result): Change {
  return { ...lookAt([]), ghost: { deleted: result.ghost?.deleted ?? [] } };
}

export function lookAt(names: readonly string[]): Change {
  return { queue: names, entries: names.map((name) => ({ name })) };
}

/** A directory that is absent, or cannot be listed, has no candidates. */
export function noteListing(context: ProcessContext, result: Result): Change {
  return { ...lookAt(result.names?.filter(isCandidate) ?? []), ...noteDeleted(context, result) };
}

export function noteStamp(context: ProcessContext, { stamp }: Result): Change {
  return stamp ? { entries: changeCurrent(context, () => ({ stamp })) } : {};
}

export function noteReading(context: ProcessContext, result: Result): Change {
  const file = result.ghost?.file;
  const entries = changeCurrent(context, ({ stamp }) => ({
    reading: readingOf(result),
    ...(file && { ghost: { inode: file.inode, blindTo: stamp ? [file.stamp, stamp] : [file.stamp] } }),
  }));
  return { entries, ...noteDeleted(context, result) };
}

export function noteRecheck(context: ProcessContext, result: Result): Change {
  const file = result.ghost?.file;
  const entries = changeCurrent(context, ({ ghost }) => {
    const replaced = ghost && file && file.inode !== ghost.inode;
    return replaced && !ghost.blindTo.some((stamp) => sameStamp(stamp, file.stamp))
      ? { ghost: { ...ghost, replaced } }
      : {};
  });
  return { entries };
}

export function giveVerdicts(context: ProcessContext): Change {
  const verdicts = verdictsOf(context.entries, ownFile(context), rulesFor(context));
  return { entries: context.entries.map((entry, index) => ({ ...entry, verdict: verdicts[index] })) };
}

export function droppable({ entries }: ProcessContext): Entry[] {
  return entries.filter(({ verdict }) => isDroppable(verdict));
}

/** Droppable, stamped, inside the directory and, in a repair, planned. */
export function prunable(context: ProcessContext): string[] {
  const { contains } = rulesFor(context);
  return droppable(context)
    .filter(({ name, stamp }) => stamp && contains(name) && (context.plan?.includes(name) ?? true))
    .map(({ name }) => name);
}
