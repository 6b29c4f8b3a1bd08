import { type Answer, leadsTo, type Property, type SystemState } from '../../../sim/index.ts';
import { isJoining, isPresent, presentIn } from '../../kit/membership/presence.ts';
import { haveSameOps } from '../../kit/model/convergence.ts';
import { cutBudgetOf } from '../../kit/protocol/certification.ts';
import { replicasIn } from '../../kit/replica/datatype.ts';
import { anchorsOf } from '../document/document.ts';
import { charText } from '../document/wording.ts';
import { current } from '../protocol/durable.ts';
import { subjectRead } from '../protocol/reads.ts';
import type { Marks, Replica } from '../replica/datatype.ts';
import type { MarksParams } from '../scope/params.ts';

/** The dead records that no mark names. */
function garbageOf({ context }: Replica): number[] {
  const { deleted, marks } = current(context.durable).document;
  return deleted.filter((id) => !marks.some((mark) => anchorsOf(mark).includes(id)));
}

/** One that is being let in may lack the delete, and what an absent one sent before it left may still be on its way. */
function hasNoNewsFromOutside(state: SystemState): boolean {
  const others = replicasIn(state).filter((replica) => !isPresent(replica));
  if (others.length === 0) return true;
  const isNews = ({ to, message }: { to: string; message: { type: string } }): boolean =>
    message.type === 'op' && isPresent(state.actor(to));
  return !others.some(isJoining) && !state.inFlight().some(isNews);
}

// Cuts are finite, so garbage is owed a collection only once no more of it can come.
function garbageIsFinal(state: SystemState): boolean {
  const [first, ...others] = presentIn<Marks>(state);
  if (!first || !hasNoNewsFromOutside(state)) return false;
  const nothingToDelete = state.budgetLeft('inserts') === 0 && subjectRead(first.context).length === 0;
  return (state.budgetLeft('deletes') === 0 || nothingToDelete) && others.every((other) => haveSameOps(first, other));
}

/** Whether the replica's last cut found the record dead, with no unsettled op anchored on it. */
function couldHaveDropped({ context: { durable } }: Replica, id: number): boolean {
  return durable.base.deleted.includes(id) && !durable.log.some(({ edit }) => anchorsOf(edit).includes(id));
}

function isCollected(state: SystemState, isOutOfBudget: (replica: Replica) => boolean): Answer {
  for (const replica of presentIn<Marks>(state)) {
    const dead = garbageOf(replica).find((id) => !isOutOfBudget(replica) || couldHaveDropped(replica, id));
    if (dead === undefined || replica.value === 'silent') continue;
    return `${replica.id} keeps the dead ${charText(replica.context.ghost.twin, dead)}, which no mark needs.`;
  }
  return true;
}

export function garbageEventuallyCollected({ certification, leaves }: MarksParams): Property {
  const alone = certification === 'stability';
  const isOutOfBudget = (state: SystemState, { id }: Replica): boolean =>
    state.budgetLeft(cutBudgetOf(id)) === 0 || state.budgetLeft('heartbeats') === 0;
  // One that comes back may lack the delete at the last cut, or bring an op that needs the record.
  const isAnyBack = (state: SystemState): boolean =>
    leaves > 0 &&
    replicasIn(state).filter(({ value }) => value === 'away').length < leaves - state.budgetLeft('leaves');
  return leadsTo(
    'garbage-eventually-collected',
    (state) => (alone || state.budgetLeft('cuts') > 0) && garbageIsFinal(state),
    (state) => isAnyBack(state) || isCollected(state, (replica) => alone && isOutOfBudget(state, replica)),
    {
      description: 'Once all have the last delete, and while budgets last, dead records that no mark names go.',
      optIn: true,
    },
  );
}
