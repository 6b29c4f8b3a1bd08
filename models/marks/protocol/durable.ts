import { memo } from '../../kit/common/memo.ts';
import type { Certificate } from '../../kit/protocol/certification.ts';
import { type Durable as AnyDurable, emptyDurable, withCut } from '../../kit/protocol/durable.ts';
import { includes } from '../../kit/protocol/vector.ts';
import { type Compaction, compact } from '../compaction/compact.ts';
import type { CompactionRules } from '../compaction/rules.ts';
import { type Document, documentOf, type Edit } from '../document/document.ts';
import { type Folded, fold } from '../document/fold.ts';
import type { Op } from './messages.ts';
import { composesMaps, type Settings } from './settings.ts';

/** Its base is the settled ops, compacted. */
export type Durable = AnyDurable<Document, Edit>;

export function startingDurable(settings: Settings): Durable {
  const base = {
    ...documentOf(settings.text),
    spans: settings.spans,
    ...(composesMaps(settings) && { composedMap: [] }),
  };
  return { ...emptyDurable(settings, base), clock: settings.text.length };
}

export const editsOf = (ops: readonly Op[]): Edit[] => ops.map(({ edit }) => edit);

const foldedLogs = memo((base: Document) => memo((log: readonly Op[]) => fold(base, editsOf(log))));

/** Base and log together: what the replica reads and edits. */
export const current = ({ base, log }: Durable): Folded => foldedLogs(base)(log);

/** What a cut gives the compactor. */
export interface Settled {
  /** The ops that leave the log. */
  readonly ops: readonly Op[];
  /** The base with those ops. */
  readonly uncompacted: Document;
}

export function settledBy({ base, log }: Durable, { cut }: Certificate): Settled {
  const ops = log.filter((op) => includes(cut, op));
  return { ops, uncompacted: fold(base, editsOf(ops)).document };
}

export interface Settlement extends Settled {
  readonly durable: Durable;
  readonly compaction: Compaction;
}

export function settle(durable: Durable, certificate: Certificate<Op>, rules: CompactionRules): Settlement {
  const { ops, uncompacted } = settledBy(durable, certificate);
  const compaction = compact(uncompacted, editsOf(certificate.declared), rules);
  return { ops, uncompacted, compaction, durable: withCut(durable, certificate, compaction.document) };
}
