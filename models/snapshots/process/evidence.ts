import type { Result } from '../directory/calls.ts';
import { isCandidate } from '../rules/names.ts';
import { isDroppable, verdictsOf } from '../rules/rules.ts';
import { isDecoded, type Seen } from '../rules/selectors.ts';
import { type Reading, sameStamp } from '../rules/snapshot.ts';
import { type Entry, type Outcome, ownFile, type ProcessContext, rulesFor } from './context.ts';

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

/** The RFC's a_file_that_is_not_a_snapshot_is_left_alone and an_empty_or_absent_directory_is_not_an_error. */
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
  // The RFC's refusal 4: without a stamp there is nothing to re-check, so the file stays.
  return droppable(context)
    .filter(({ name, stamp }) => stamp && contains(name) && (context.plan?.includes(name) ?? true))
    .map(({ name }) => name);
}

/** Where a boot's evidence came from. */
export type Source = 'own-file' | 'survey';

/** There is no second choice: a file that the adoption guard refuses means a full replay. */
export function decide(context: ProcessContext, source: Source, seen: readonly Seen[] = context.entries): Outcome {
  const { selector, adopts, log } = rulesFor(context);
  const choice = source === 'own-file' ? seen.find(isDecoded) : selector.pick(seen, ownFile(context));
  if (!choice) return { adopted: null, refused: null };
  const { name, reading } = choice;
  return adopts(reading.cutoff, log) ? { adopted: { name, reading }, refused: null } : { adopted: null, refused: name };
}
