import { type Effect, type SignalTotals, signal } from '../../../sim/index.ts';
import type { Certificate } from '../../kit/protocol/certification.ts';
import { covers, dotName, replicaName } from '../../kit/protocol/vector.ts';
import type { Compaction } from '../compaction/compact.ts';
import { succeededIn } from '../compaction/maps.ts';
import { anchorsOf, type Document, isInsert } from '../document/document.ts';
import { opNoun } from '../document/wording.ts';
import { isDeclared, isStraggler, type ReplicaContext } from './context.ts';
import { editsOf, type Settlement } from './durable.ts';
import type { Op } from './messages.ts';

// Ratios are signalled as whole millionths, so that totals do not depend on the order in which runs are added up.
const MILLION = 1e6;

const positive = (counts: Record<string, number>): Effect[] =>
  Object.keys(counts)
    .filter((name) => counts[name] > 0)
    .map((name) => signal(name, counts[name]));

function unsettled({ settings, ghost }: ReplicaContext, op: Op): Effect {
  const who = replicaName(settings.slot);
  return signal('cut-unsettled', `${opNoun(ghost.twin, op)} is concurrent with ${who}'s cut, but is not declared.`);
}

export function editSignals({ ghost: { twin } }: ReplicaContext, { edit }: Op): Effect[] {
  const passesTombstone = twin.spans === 'peritext' && isInsert(edit) && twin.deleted.includes(edit.after);
  return passesTombstone ? [signal('typed-after-tombstone')] : [];
}

export function arrivalSignals(context: ReplicaContext, op: Op): Effect[] {
  if (!isStraggler(context, op)) return [];
  const { edit } = op;
  const isOlder = isInsert(edit) && context.durable.base.marks.some(({ id }) => id > edit.id);
  const signals = positive({ 'straggler-delivered': 1, 'straggler-older-than-mark': Number(isOlder) });
  return isDeclared(context, op) ? signals : [...signals, unsettled(context, op)];
}

/** How many dead anchors, retained by the last cut, went with a pair at this one and left their rank to another record. */
function reusedRanks(base: Document, { document, droppedPairs }: Compaction): number {
  if (!base.composedMap || droppedPairs.length === 0) return 0;
  const freed = droppedPairs.filter(({ add }) => base.marks.some(({ id }) => id === add.id));
  return succeededIn(base, document).filter((id) => freed.some(({ add }) => anchorsOf(add).includes(id))).length;
}

export function cutSignals(context: ReplicaContext, { declared }: Certificate<Op>, settlement: Settlement): Effect[] {
  const { settings } = context;
  const { durable, uncompacted, compaction } = settlement;
  const { deleted, marks } = compaction.document;
  const markAnchors = new Set(marks.flatMap(anchorsOf));
  const declaredAnchors = new Set(editsOf(declared).flatMap(anchorsOf));
  const retained = deleted.filter((id) => markAnchors.has(id)).length;
  const signals = positive({
    'record-dropped': compaction.droppedRecords.length,
    'dead-anchor-retained': retained,
    'group-frozen': compaction.frozen.length,
    'pair-dropped': compaction.droppedPairs.length,
    'freed-rank-reused': reusedRanks(context.durable.base, compaction),
  });

  const kept = deleted.filter((id) => !declaredAnchors.has(id)).length;
  if (kept > 2 * marks.length) {
    const counts = `dead records: ${kept}, marks: ${marks.length}`;
    signals.push(signal('over-retention', `${replicaName(settings.slot)}'s cut keeps too much (${counts}).`));
  }
  const declaredNames = new Set(declared.map(dotName));
  const missed = durable.log.find((op) => !covers(op.past, durable.settled) && !declaredNames.has(dotName(op)));
  if (missed) signals.push(unsettled(context, missed));

  // Every replica compacts the same base at a certified cut, so one of them counts for all.
  if (settings.slot > 0 && settings.certification !== 'stability') return signals;
  const counters = positive({
    cuts: 1,
    stragglerCuts: Number(declared.length > 0),
    cutsWithMarks: Number(marks.length > 0),
    settledDead: uncompacted.deleted.length,
    recordsDropped: compaction.droppedRecords.length,
    retainedForMarks: retained,
    marksPresent: marks.length,
    pairsDropped: compaction.droppedPairs.length,
    retainedPerMark: retained && Math.round((MILLION * retained) / marks.length),
  });
  return [...signals, ...counters];
}

/** What retention costs and what compaction gains, over all cuts of all runs. */
export function statsOf(totals: SignalTotals): Record<string, number> {
  const sum = (name: string): number => totals[name]?.sum ?? 0;
  const ratio = (part: number, whole: number): number => (whole > 0 ? Number((part / whole).toFixed(4)) : 0);
  const counters = ['cuts', 'stragglerCuts', 'settledDead', 'recordsDropped', 'retainedForMarks', 'marksPresent'];
  return {
    ...Object.fromEntries([...counters, 'pairsDropped'].map((name) => [name, sum(name)])),
    droppedShare: ratio(sum('recordsDropped'), sum('settledDead')),
    retainedPerCut: ratio(sum('retainedForMarks'), sum('cuts')),
    retainedPerMarkMean: ratio(sum('retainedPerMark'), MILLION * sum('cutsWithMarks')),
    retainedPerMarkPooled: ratio(sum('retainedForMarks'), sum('marksPresent')),
    retainedPerMarkMax: ratio(totals.retainedPerMark?.max ?? 0, MILLION),
  };
}
