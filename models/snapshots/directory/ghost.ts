import { type Effect, signal } from '../../../sim/index.ts';
import { actorsFile, compareNames, isCandidate, type Naming } from '../rules/names.ts';
import { bodyText, decodes, greatestHlc, isUsable, type Snapshot } from '../rules/snapshot.ts';
import type { DeletedFile, FileCall, Performed, Result } from './calls.ts';
import { type Disk, fileAt, filesOf } from './disk.ts';

// What the properties know of the directory. Nothing here changes what a process does.

/**
 * With these files put back, the directory is the one of the same history with deletions off. A file in quarantine counts
 * as deleted while it is there.
 */
export function deletedAfter(deleted: readonly DeletedFile[], call: FileCall, performed: Performed): DeletedFile[] {
  const { file } = performed.result.ghost ?? {};
  const removed = (call.type === 'unlink' || call.type === 'rename') && file && isCandidate(file.name) ? [file] : [];
  return [
    ...deleted,
    ...removed.map(({ name, inode, body }) => ({ name, inode, body, superseded: inode === call.superseded })),
  ]
    .filter(({ name }) => !fileAt(performed.disk, name))
    .sort((first, second) => compareNames(first.name, second.name));
}

export function withDeleted(result: Result, call: FileCall, all: readonly DeletedFile[]): Result {
  const deleted = all.filter(({ name }) => call.type === 'list' || (call.type === 'read' && call.path === name));
  return deleted.length > 0 ? { ...result, ghost: { ...result.ghost, deleted } } : result;
}

/** Each actor's snapshot with the greatest HLC. */
function latestSnapshots(disk: Disk, naming: Naming): Map<string, Snapshot> {
  const snapshots = filesOf(disk).flatMap(({ name, body }) =>
    isCandidate(name) && decodes(body) ? [[actorsFile(name, naming), body] as const] : [],
  );
  return new Map(snapshots.sort(([, first], [, second]) => greatestHlc(first.cutoff) - greatestHlc(second.cutoff)));
}

export function auditCutoffs(before: Disk, after: Disk, naming: Naming): Effect[] {
  const earlier = latestSnapshots(before, naming);
  return [...latestSnapshots(after, naming)].flatMap(([name, body]) => {
    const old = earlier.get(name);
    return old && greatestHlc(body.cutoff) < greatestHlc(old.cutoff)
      ? signal('cutoff-went-back', `${name} went from ${bodyText(old, name)} to ${bodyText(body, name)}`)
      : [];
  });
}

export function hasUsableSnapshot(disk: Disk): boolean {
  return filesOf(disk).some(({ name, body }) => isCandidate(name) && isUsable(body));
}

export function auditCall(before: Disk, call: FileCall, after: Disk, naming: Naming): Effect[] {
  if (call.type !== 'rename' && call.type !== 'unlink') return [];
  const findings = auditCutoffs(before, after, naming);
  const isPublish = call.type === 'rename' && isCandidate(call.to);
  if (isPublish || !hasUsableSnapshot(before) || hasUsableSnapshot(after)) return findings;
  const act = call.type === 'unlink' ? 'deleted' : 'quarantined';
  return [...findings, signal('last-snapshot-deleted', `${call.by} ${act} ${call.path}, the last usable snapshot`)];
}
