import { memo } from '../../kit/common/memo.ts';
import type { Certification } from '../../kit/protocol/certification.ts';
import { includes, type Vector } from '../../kit/protocol/vector.ts';
import { type CompactionOptions, type CompactionRules, compactionRules } from '../compaction/rules.ts';
import { type CharRecord, type Document, liveRecordsOf, recordsOf } from '../document/document.ts';
import type { Op } from './messages.ts';

/** What a replica is told at the start. */
export interface Settings extends Required<CompactionOptions> {
  readonly slot: number;
  readonly replicas: number;
  readonly certification: Certification;
  /** The characters settled at the start. */
  readonly text: readonly string[];
  readonly markTypes: readonly string[];
}

export interface ReplicaRules {
  readonly compaction: CompactionRules;
  isDuplicate(durable: { readonly vector: Vector; readonly log: readonly Op[] }, op: Op): boolean;
  /** The characters that an edit may name. */
  nameable(document: Document): readonly CharRecord[];
}

const SOUND: Omit<ReplicaRules, 'compaction'> = {
  isDuplicate: ({ vector }, op) => includes(vector, op),
  nameable: liveRecordsOf,
};

const FLAWS = {
  // The log is still a set: what is lost is the memory of ops that have left it.
  'no-dedupe': { isDuplicate: ({ log }, op) => log.some(({ author, seq }) => author === op.author && seq === op.seq) },
  'stale-anchors': { nameable: recordsOf },
} satisfies Record<string, Partial<ReplicaRules>>;

export const REPLICA_FLAWS = Object.keys(FLAWS) as (keyof typeof FLAWS)[];

export const rulesOf = memo((settings: Settings): ReplicaRules => {
  const rules = { ...SOUND, compaction: compactionRules(settings) };
  for (const flaw of REPLICA_FLAWS) if (settings.flaws.includes(flaw)) Object.assign(rules, FLAWS[flaw]);
  return rules;
});
