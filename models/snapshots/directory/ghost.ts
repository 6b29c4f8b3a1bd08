import { type Effect, signal } from '../../../sim/index.ts';
import { compareNames, isCandidate } from '../rules/names.ts';
import { bodyText, decodes, greatestHlc, isUsable } from '../rules/snapshot.ts';
import type { DeletedFile, FileCall, Performed, Result } from './calls.ts';
import { type Disk, fileAt, filesOf } from './disk.ts';

// What the properties know of the directory. Nothing here changes what a process does.

/** With these files put back, the directory is the one of the same history with deletions off. */
export function deletedAfter(deleted: readonly DeletedFile[], call: FileCall, performed: Performed): DeletedFile[] {
  const { file } = performed.result.ghost ?? {};
  const removed = call.type === 'unlink' && file && isCandidate(file.name) ? [file] : [];
  return [...deleted, ...removed]
    .filter(({ name }) => !fileAt(performed.disk, name))
    .map(({ name, body }) => ({ name, body }))
    .sort((first, second) => compareNames(first.name, second.name));
}

export function withDeleted(result: Result, call: FileCall, all: readonly DeletedFile[]): Result {
  const deleted = all.filter(({ name }) => call.type === 'list' || (call.type === 'read' && call.path === name));
  return deleted.length > 0 ? { ...result, ghost: { deleted } } : result;
}

export function auditCutoffs(before: Disk, after: Disk): Effect[] {
  return filesOf(after).flatMap(({ name, body }) => {
    const old = fileAt(before, name)?.body;
    const back =
      isCandidate(name) && decodes(old) && decodes(body) && greatestHlc(body.cutoff) < greatestHlc(old.cutoff);
    return back
      ? signal('cutoff-went-back', `${name} went from ${bodyText(old, name)} to ${bodyText(body, name)}`)
      : [];
  });
}

export function auditCall(before: Disk, call: FileCall, after: Disk): Effect[] {
  if (call.type === 'rename') return auditCutoffs(before, after);
  const hasUsable = (disk: Disk): boolean =>
    filesOf(disk).some(({ name, body }) => isCandidate(name) && isUsable(body));
  if (call.type !== 'unlink' || !hasUsable(before) || hasUsable(after)) return [];
  return [signal('last-snapshot-deleted', `${call.by} deleted ${call.path}, the last usable snapshot`)];
}
