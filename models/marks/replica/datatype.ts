import { memo } from '../../kit/common/memo.ts';
import type { Replica as AnyReplica, Replicated, Twin } from '../../kit/replica/datatype.ts';
import { compactionRules, type OwnRules } from '../compaction/rules.ts';
import type { Document, Edit } from '../document/document.ts';
import { type EditEvent, mint } from '../editing/mint.ts';
import { type Ghost, ghostAfterCut, ghostAfterOp } from '../protocol/context.ts';
import { type Settlement, settle } from '../protocol/durable.ts';
import { editLabel } from '../protocol/messages.ts';
import { rulesOf, type Settings } from '../protocol/settings.ts';
import { arrivalSignals, cutSignals, editSignals } from '../protocol/signals.ts';

export interface Marks {
  readonly settings: Settings;
  readonly base: Document;
  readonly event: EditEvent;
  readonly edit: Edit;
  readonly settlement: Settlement;
  readonly ghost: Ghost;
  readonly shadow: never;
}

export type Replica = AnyReplica<Marks>;

export const MARKS_REPLICA = 'marks-replica';

const twin: Twin<Marks> = {
  edit: (context, op) => ({ ghost: ghostAfterOp(context, op), signals: editSignals(context, op) }),
  receive: (context, op) => ({ ghost: ghostAfterOp(context, op), signals: arrivalSignals(context, op) }),
  compact: (context, certificate, settlement) => ({
    ghost: ghostAfterCut(context.ghost, certificate, settlement),
    signals: cutSignals(context, certificate, settlement),
    collected: settlement.compaction.droppedRecords.length > 0,
  }),
};

/** Formatted text under the kit's chart. An op only joins the log: the base changes at a cut. */
export function marksType(own: OwnRules = {}): Replicated<Marks> {
  const compactor = memo((settings: Settings) => compactionRules(settings, own));
  return {
    id: MARKS_REPLICA,
    edits: ['insert', 'delete', 'mark', 'unmark', 'undo'],
    label: editLabel,
    subject: {
      timeOf: ({ at }) => at,
      edit: (subject, event, time) => ({ base: subject.durable.base, edit: mint(subject, event, time) }),
      isDuplicate: ({ settings, durable }, op) => rulesOf(settings).isDuplicate(durable, op),
      receive: ({ durable: { base } }) => ({ base }),
      compact: ({ settings, durable }, certificate) => settle(durable, certificate, compactor(settings)),
    },
    twin,
  };
}
