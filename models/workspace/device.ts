import type { Certificate } from '../kit/protocol/certification.ts';
import { causalOrder } from '../kit/protocol/messages.ts';
import { includes, replicaName } from '../kit/protocol/vector.ts';
import type { JournalEntry } from '../kit/replica/moves.ts';
import type { Edit } from '../marks/document/document.ts';
import type { Durable } from '../marks/protocol/durable.ts';
import type { Op } from '../marks/protocol/messages.ts';
import type { Cutoff, Snapshot } from '../snapshots/rules/snapshot.ts';

export const WORKSPACE_FLAWS = ['clock-from-document', 'truncate-log', 'unlogged-report'] as const;

export type WorkspaceFlaw = (typeof WORKSPACE_FLAWS)[number];

/** The durable log. Its order of writing is not kept, as a boot does not need it. */
export interface Journal {
  /** By time and then author, which is a causal order. */
  readonly ops: readonly Op[];
  readonly certificates: readonly Certificate<Op>[];
  /** The last epoch that the replica has reported for. No snapshot holds it. */
  readonly reported: number;
}

/** What a replica keeps through a crash, beside its snapshot directory. */
export interface Device {
  readonly journal: Journal;
  /** Counts the actors under whose names it has written snapshots. */
  readonly generation: number;
  /** Counts its snapshots, to give each scratch file a name of its own. */
  readonly writes: number;
  /** Each replica's latest op that this one has logged. */
  readonly cutoff: Cutoff;
  readonly flaws: readonly WorkspaceFlaw[];
}

/** What a snapshot holds. */
export type Payload = Omit<Durable, 'reported' | 'heard'>;

export type Part = 'writer' | 'sweeper' | 'boot' | 'disk';

/** The id of the actor that is one part of a replica's device. */
export function partOf(slot: number, part: Part): string {
  return `${replicaName(slot)}-${part}`;
}

export function writeActor(slot: number, generation: number): string {
  return `${replicaName(slot)}-${generation}`;
}

export function newDevice(flaws: readonly WorkspaceFlaw[]): Device {
  return { journal: { ops: [], certificates: [], reported: 0 }, generation: 1, writes: 0, cutoff: {}, flaws };
}

export function append(device: Device, entry: JournalEntry<Edit>): Device {
  const { journal, cutoff } = device;
  if ('proposal' in entry) return { ...device, journal: { ...journal, reported: entry.proposal.epoch } };
  if ('certificate' in entry) {
    return { ...device, journal: { ...journal, certificates: [...journal.certificates, entry.certificate] } };
  }
  const { op } = entry;
  return {
    ...device,
    journal: { ...journal, ops: [...journal.ops, op].sort(causalOrder) },
    cutoff: { ...cutoff, [replicaName(op.author)]: op.time },
  };
}

export function snapshotOf({ base, log, vector, settled, clock, epoch }: Durable, cutoff: Cutoff): Snapshot {
  return { kind: 'ok', cutoff, payload: { base, log, vector, settled, clock, epoch } satisfies Payload };
}

export function payloadOf(snapshot: Snapshot): Payload {
  return snapshot.payload as Payload;
}

/** The entries of the log that a snapshot does not hold. */
export function beyond({ ops, certificates, reported }: Journal, { vector, epoch }: Payload): Journal {
  return {
    reported,
    ops: ops.filter((op) => !includes(vector, op)),
    certificates: certificates.filter((certificate) => certificate.epoch > epoch),
  };
}
