import { type Effect, signal } from '../../sim/index.ts';
import { clipped, listText } from '../kit/common/words.ts';
import { dotName, includes, replicaName } from '../kit/protocol/vector.ts';
import { recordsOf } from '../marks/document/document.ts';
import { charText, opNoun } from '../marks/document/wording.ts';
import type { ReplicaContext } from '../marks/protocol/context.ts';
import type { Durable } from '../marks/protocol/durable.ts';
import type { Op } from '../marks/protocol/messages.ts';
import { signals } from '../snapshots/process/audit.ts';
import { sameData } from '../snapshots/same-data.ts';
import type { Device, Payload } from './device.ts';

const FIELD_NAMES: Partial<Record<keyof Durable, string>> = { reported: 'the last cut that it reported for' };

/** The twin still has every id that was ever applied here. */
export function auditOp({ ghost: { twin } }: ReplicaContext, op: Op): Effect[] {
  if (op.edit.op === 'delete') return [];
  const { id } = op.edit;
  const isCharacter = twin.levels.some((level) => level.id === id);
  if (!isCharacter && !twin.marks.some((mark) => mark.id === id)) return [];
  const holder = isCharacter ? charText(twin, id) : 'a mark';
  return [signal('id-reused', `${opNoun(twin, op)} has the id ${id}, which ${holder} already had.`)];
}

/** `before` is what the replica had in memory when it crashed. */
export function auditBoot(
  { settings, durable: before, device }: ReplicaContext & { device: Device },
  snapshot: Payload | null,
  restored: Durable,
): Effect[] {
  const who = replicaName(settings.slot);
  // Op by op, since a version vector would hide a gap.
  const logged = new Set(device.journal.ops.map(dotName));
  const lost = before.vector
    .flatMap((count, author) => Array.from({ length: count }, (_, index) => ({ author, seq: index + 1 })))
    .filter(({ author, seq }) => seq > (snapshot?.vector[author] ?? 0))
    .map(dotName)
    .filter((name) => !logged.has(name));
  const hasRecord = (id: number): boolean => !!snapshot && recordsOf(snapshot.base).some((record) => record.id === id);
  const isCompacted = device.journal.ops.some(
    (op) => snapshot && op.edit.op === 'delete' && includes(snapshot.settled, op) && !hasRecord(op.edit.target),
  );
  const shown = (value: unknown): string => clipped(JSON.stringify(value) ?? 'nothing', 60);
  const changes = (Object.keys({ ...before, ...restored }) as (keyof Durable)[])
    .filter((field) => !sameData(before[field], restored[field]))
    .map((field) => `${FIELD_NAMES[field] ?? field} was ${shown(before[field])}, and is ${shown(restored[field])}`);
  const findings = {
    'op-lost': lost.length > 0 && `${who} boots without op ${listText(lost)}, which it had before the crash.`,
    'boot-changed-state':
      changes.length > 0 && `${who} boots into another state than it crashed in: ${changes.join('; ')}.`,
    'booted-from-compacted': isCompacted && `${who} boots from a compacted snapshot.`,
    'booted-by-replay': !snapshot && `${who} replays its whole log.`,
  };
  return signals(findings);
}
