import type { JournalEntry } from '../kit/replica/moves.ts';
import { recordsOf } from '../marks/document/document.ts';
import { current, type Durable } from '../marks/protocol/durable.ts';
import { beyond, type Journal, type Payload, type WorkspaceFlaw } from './device.ts';

export interface DeviceRules {
  logs(entry: JournalEntry): boolean;
  /** The Lamport clock of a replica that has booted into `restored`. */
  clockAfterBoot(restored: Durable, replicas: number): number;
  /** The log, once a snapshot is published. */
  journalBehind(journal: Journal, published: Payload): Journal;
}

const SOUND: DeviceRules = {
  logs: () => true,
  clockAfterBoot: ({ clock }) => clock,
  journalBehind: (journal) => journal,
};

const FLAWS: Record<WorkspaceFlaw, Partial<DeviceRules>> = {
  // New ids are above all that are present, which is enough only as long as nothing is ever dropped.
  'clock-from-document': {
    clockAfterBoot: (restored, replicas) => {
      const { document } = current(restored);
      const ids = [...recordsOf(document), ...document.marks].map(({ id }) => id);
      return Math.floor(Math.max(0, ...ids) / replicas);
    },
  },
  'truncate-log': { journalBehind: beyond },
  'unlogged-report': { logs: (entry) => !('proposal' in entry) },
};

export function deviceRules(flaws: readonly WorkspaceFlaw[]): DeviceRules {
  return Object.assign({}, SOUND, ...flaws.map((flaw) => FLAWS[flaw]));
}
