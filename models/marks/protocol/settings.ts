import { memo } from '../../kit/common/memo.ts';
import { type Durable, has, isLogged, type Settings as ReplicaSettings } from '../../kit/protocol/durable.ts';
import { type CompactionOptions, type CompactionRules, compactionRules } from '../compaction/rules.ts';
import { type CharRecord, type Document, liveRecordsOf, recordsOf, type Spans } from '../document/document.ts';
import type { TombstoneRule } from '../document/peritext.ts';
import type { Op } from './messages.ts';

export interface Settings extends ReplicaSettings, Required<CompactionOptions> {
  /** The characters settled at the start. */
  readonly text: readonly string[];
  readonly markTypes: readonly string[];
  readonly spans: Spans;
  readonly tombstones: TombstoneRule;
  readonly composeMaps: boolean;
}

/** The flaw is in the composed map, so it brings that map with it. */
export const composesMaps = ({ composeMaps, flaws }: Pick<Settings, 'composeMaps' | 'flaws'>): boolean =>
  composeMaps || flaws.includes('naive-composition');

export interface ReplicaRules {
  /** The built-in ones. */
  readonly compaction: CompactionRules;
  isDuplicate(durable: Durable, op: Op): boolean;
  /** The characters that an edit may name. */
  nameable(document: Document): readonly CharRecord[];
}

const SOUND: Omit<ReplicaRules, 'compaction'> = { isDuplicate: has, nameable: liveRecordsOf };

const FLAWS = {
  // The log is still a set: what is lost is the memory of ops that have left it.
  'no-dedupe': { isDuplicate: isLogged },
  'stale-anchors': { nameable: recordsOf },
} satisfies Record<string, Partial<ReplicaRules>>;

export const REPLICA_FLAWS = Object.keys(FLAWS) as (keyof typeof FLAWS)[];

export const rulesOf = memo((settings: Settings): ReplicaRules => {
  const rules = { ...SOUND, compaction: compactionRules(settings) };
  for (const flaw of REPLICA_FLAWS) if (settings.flaws.includes(flaw)) Object.assign(rules, FLAWS[flaw]);
  return rules;
});
