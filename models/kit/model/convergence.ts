import type { AnyStateMachine } from 'xstate';
import { type Answer, each, eachPair, leadsTo, type Property, type SystemState } from '../../../sim/index.ts';
import { listText } from '../common/words.ts';
import type { MemberContext } from '../membership/moves.ts';
import { isAbsent, isJoining, isSeated } from '../membership/presence.ts';
import { type Durable, has } from '../protocol/durable.ts';
import type { Op } from '../protocol/messages.ts';
import { dotName, includes, sameVector } from '../protocol/vector.ts';
import { type Replica, type ReplicaContext, replicasIn, type Shapes } from '../replica/datatype.ts';

const beyondGaps = ({ log, vector }: Durable): string =>
  log
    .filter((op) => !includes(vector, op))
    .map(dotName)
    .join();

// A later term uses an author's numbers again, so vectors compare only under one roster.
const termsOf = (context: ReplicaContext): string | undefined =>
  // Only members have a roster, and a plain read of a field that no context has counts as a mistake.
  (Object.hasOwn(context, 'roster') ? (context as MemberContext).roster : undefined)?.map(({ term }) => term).join();

export function haveSameOps({ context: first }: Replica, { context: second }: Replica): boolean {
  if (!sameVector(first.durable.vector, second.durable.vector) || termsOf(first) !== termsOf(second)) return false;
  return first.settings.delivery !== 'unordered' || beyondGaps(first.durable) === beyondGaps(second.durable);
}

/** The ops that `replica` has and `other` lacks. */
export function opsBeyond(replica: Replica, other: Replica): string[] {
  const [{ vector, log }, theirs] = [replica.context.durable, other.context.durable];
  const inOrder = vector.flatMap((last, author) => Array.from({ length: last }, (_, at) => ({ author, seq: at + 1 })));
  return [...inOrder, ...log.filter((op) => !includes(vector, op))].filter((op) => !has(theirs, op as Op)).map(dotName);
}

function explainOps(first: Replica, second: Replica): string {
  const lacks = ([one, other]: Replica[]): string[] => {
    const ops = opsBeyond(one, other);
    return ops.length > 0 ? [`${other.id} lacks ${listText(ops)}`] : [];
  };
  const gaps = [...lacks([first, second]), ...lacks([second, first])].join(', and ');
  return `${first.id} and ${second.id} have different ops: ${gaps || 'they go by different rosters'}.`;
}

export function eventuallyConverges<T extends Shapes>(
  chart: AnyStateMachine,
  readAlike: (first: Replica<T>, second: Replica<T>) => Answer,
): Property {
  const agree = (first: Replica<T>, second: Replica<T>): Answer =>
    haveSameOps(first, second) ? readAlike(first, second) : explainOps(first, second);
  function thoseHereAgree(state: SystemState): Answer {
    const here = replicasIn<T>(state).filter((replica) => !isAbsent(replica));
    // While every member is away, nobody can be let in or be told of a fence.
    if (!here.some((replica) => isSeated(state, replica))) return true;
    const joining = here.find(isJoining);
    if (joining) return `${joining.id} has not been let in.`;
    const answers = here.flatMap((first, index) => here.slice(index + 1).map((second) => agree(first, second)));
    return answers.find((answer) => answer !== true) ?? true;
  }
  return leadsTo(
    'eventually-converges',
    each(chart, () => true),
    'joining' in chart.states ? thoseHereAgree : eachPair(chart, agree),
    {
      description: 'From any state, the replicas that are not away come to have the same ops and to read the same.',
      // It needs an unreduced search, which takes far longer. Simulation demands it.
      optIn: true,
    },
  );
}
