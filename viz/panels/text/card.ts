import { isAbsent } from '../../../models/kit/membership/presence.ts';
import { type Standing, standingOf } from '../../../models/kit/membership/standing.ts';
import { opsBeyond } from '../../../models/kit/model/convergence.ts';
import { holdingsText } from '../../../models/kit/model/describe.ts';
import { type Replica, replicasIn } from '../../../models/kit/replica/datatype.ts';
import type { Trace } from '../../../sim/viewer.ts';
import { listed, plural } from '../common/words.ts';

/** The properties that compare replicas with one another, and not with their twins. */
const CONVERGENCE = ['convergence', 'eventually-converges'];

/** What every replica's card says, whatever its type. */
export interface Card {
  readonly replica: string;
  /** The ops that it has, and its compactions. */
  readonly status: string;
  readonly standing?: Standing;
  /** How it differs from a peer, once that has broken a property. */
  readonly divergence?: { readonly peer: string; readonly text: string };
}

function divergenceOf(
  trace: Trace,
  frame: number,
  replica: Replica,
  readOf: (id: string) => unknown,
): Card['divergence'] {
  const isBroken = trace.violations.some(
    ({ property, at }) => CONVERGENCE.includes(property) && Math.min(at, trace.loop ?? at) <= frame,
  );
  if (!isBroken) return undefined;
  const { state } = trace.frames[frame];
  const counts = (one: Replica): boolean => !isAbsent(one) && (standingOf(state, one)?.kind ?? 'member') === 'member';
  for (const peer of counts(replica) ? replicasIn(state).filter(counts) : []) {
    const [lacked, extra] = [opsBeyond(peer, replica), opsBeyond(replica, peer)];
    const told = (text: string): Card['divergence'] => ({ peer: peer.id, text });
    if (lacked.length > 0) return told(`It lacks ${listed(lacked)}, which ${peer.id} has.`);
    if (extra.length > 0) return told(`It has ${listed(extra)}, which ${peer.id} lacks.`);
    if (JSON.stringify(readOf(peer.id)) !== JSON.stringify(readOf(replica.id)))
      return told(`It has the same ops as ${peer.id}, and reads otherwise.`);
  }
  return undefined;
}

/** `compacted` says how it has been compacted, if it has, and `readOf` gives what a replica reads. */
export function cardOf(
  trace: Trace,
  frame: number,
  id: string,
  compacted: string | false,
  readOf: (id: string) => unknown,
): Card {
  const { state } = trace.frames[frame];
  const replica = state.actor(id) as Replica;
  const isDown = replica.hasTag('offline') && !isAbsent(replica);
  return {
    replica: id,
    status: [isDown && 'down', `has ${holdingsText(replica.context.durable)}`, compacted].filter(Boolean).join(' · '),
    standing: standingOf(state, replica),
    divergence: divergenceOf(trace, frame, replica, readOf),
  };
}

export const afterCompactions = (compactions: number): string | false =>
  compactions > 0 && `after ${plural(compactions, 'compaction')}`;
