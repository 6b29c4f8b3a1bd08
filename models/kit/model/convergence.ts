import type { AnyStateMachine } from 'xstate';
import { type Answer, each, eachPair, leadsTo, type Property } from '../../../sim/index.ts';
import type { MemberContext } from '../membership/moves.ts';
import { isAbsent, isJoining } from '../membership/presence.ts';
import type { Durable } from '../protocol/durable.ts';
import { dotName, includes, sameVector } from '../protocol/vector.ts';
import type { Replica, ReplicaContext, Shapes } from '../replica/datatype.ts';

const beyondGaps = ({ log, vector }: Durable): string =>
  log
    .filter((op) => !includes(vector, op))
    .map(dotName)
    .join();

// A later term uses an author's numbers again, so vectors compare only under one roster.
const termsOf = ({ roster }: ReplicaContext & Partial<MemberContext>): string | undefined =>
  roster?.map(({ term }) => term).join();

export function haveSameOps({ context: first }: Replica, { context: second }: Replica): boolean {
  if (!sameVector(first.durable.vector, second.durable.vector) || termsOf(first) !== termsOf(second)) return false;
  return first.settings.delivery !== 'unordered' || beyondGaps(first.durable) === beyondGaps(second.durable);
}

export function eventuallyConverges<T extends Shapes>(
  chart: AnyStateMachine,
  readAlike: (first: Replica<T>, second: Replica<T>) => Answer,
): Property {
  const agree = (first: Replica<T>, second: Replica<T>): Answer => {
    const joining = [first, second].filter(isJoining);
    // Two may wait in vain, if every member is away.
    if (isAbsent(first) || isAbsent(second) || joining.length === 2) return true;
    if (joining.length > 0) return `${joining[0].id} has not been let in.`;
    return haveSameOps(first, second) ? readAlike(first, second) : `${first.id} and ${second.id} have different ops.`;
  };
  return leadsTo(
    'eventually-converges',
    each(chart, () => true),
    eachPair(chart, agree),
    {
      description: 'From any state, the replicas that are not away come to have the same ops and to read the same.',
    },
  );
}
