import { recordsOf } from '../marks/document/document.ts';
import { current, type Durable } from '../marks/protocol/durable.ts';
import { beyond, type Journal, type Payload } from './device.ts';

export interface DeviceRules {
  /** The Lamport clock of a replica that has booted into `restored`. */
  clockAfterBoot(restored: Durable, replicas: number): number;
  /** The log, once a snapshot is published. */
  journalBehind(journal: Journal, published: Payload): Journal;
}

const SOUND: DeviceRules = {
  clockAfterBoot: ({ clock }) => clock,
  journalBehind: (journal) => journal,
};

const FLAWS = {
  // New ids are above all that are present, which is enough only as long as nothing is ever dropped.
  'clock-from-document': {
    clockAfterBoot: (restored, replicas) => {
      const { document } = current(restored);
      const ids = [...recordsOf(document), ...document.marks].map(({ id }) => id);
      return Math.floor(Math.max(0, ...ids) / replicas);
    },
  },
  'truncate-log': { journalBehind: beyond },
} satisfies Record<string, Partial<DeviceRules>>;

export type WorkspaceFlaw = keyof typeof FLAWS;

export const WORKSPACE_FLAWS = Object.keys(FLAWS) as WorkspaceFlaw[];

export function deviceRules(flaws: readonly WorkspaceFlaw[]): DeviceRules {
  return Object.assign({}, SOUND, ...flaws.map((flaw) => FLAWS[flaw]));
}
