import { happens, type Property, sometimes } from '../../../sim/index.ts';
import type { OwnRules } from '../compaction/rules.ts';
import { grows } from '../document/peritext.ts';
import { graphemes } from '../document/schemas.ts';
import { composesMaps } from '../protocol/settings.ts';
import type { MarksParams } from '../scope/params.ts';

/** The witnesses that these parameters are sure to allow. One that cannot be reached would spoil a pass. */
export function witnessesOf(params: MarksParams, own: OwnRules): Property[] {
  const { replicas, inserts, deletes, marks, unmarks, flaws, certification } = params;
  const text = graphemes(params.text).length;
  const alone = certification === 'stability';
  // A replica that cuts alone must hear of an op from all others, and one of them may be its author.
  if (params.cuts === 0 || text + inserts === 0 || (alone && params.heartbeats < replicas - 2)) return [];

  const anyMarks = marks + unmarks > 0;
  const declares = replicas > 1 && certification !== 'undeclared';
  const late = replicas > 1 && !alone;
  const insertBesideSettled = inserts > 0 && text + inserts > 1;
  // Alone, a replica cuts only when there is an op to settle, and that op must leave the insert a sibling.
  const otherOp = anyMarks || inserts > 1 || (deletes > 0 && text > 1);
  const retains = deletes > 0 && anyMarks && params.policy === 'retention-roots' && !own.keep && !own.rewrite;
  const dropsPairs = !!(own.pair ?? params.pairDrop) && marks > 0 && unmarks > 0;
  const witness = (name: string, description: string, allowed: boolean): Property[] =>
    allowed ? [sometimes(name, happens(name), { description })] : [];
  return [
    ...witness('record-dropped', 'A cut drops a dead record.', deletes > 0 && !flaws.includes('keep-all-dead')),
    ...witness('dead-anchor-retained', 'A cut keeps a dead record for a mark.', retains),
    ...witness(
      'straggler-delivered',
      'An op from before a cut arrives after it.',
      late && declares && (inserts + deletes > 0 || anyMarks),
    ),
    ...witness(
      'straggler-older-than-mark',
      'An insert arrives after a cut that settled a newer mark.',
      late && insertBesideSettled && anyMarks && params.workload === 'mixed',
    ),
    ...witness(
      'group-frozen',
      'Siblings keep their deltas for a declared insert.',
      declares && insertBesideSettled && (!alone || otherOp) && !flaws.includes('no-freeze'),
    ),
    ...witness('pair-dropped', 'A cut drops an add and its remove.', dropsPairs),
    ...witness(
      'typed-after-tombstone',
      'An insert is anchored on a character that its author knows to be dead, as a link ends there.',
      params.spans === 'peritext' && !params.markTypes.every(grows) && text > 1 && inserts * deletes * marks > 0,
    ),
    // The remove must be in flight at the first cut, which settles the delete of its anchor.
    ...witness(
      'freed-rank-reused',
      'A dead anchor that one cut retained goes with its pair at the next, and another record takes its rank.',
      composesMaps(params) && dropsPairs && retains && late && params.cuts > 1 && insertBesideSettled,
    ),
  ];
}
