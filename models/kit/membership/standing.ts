import type { ActorState, SystemState } from '../../../sim/index.ts';
import { CERTIFIER } from '../protocol/certifier.ts';
import type { MemberContext } from './moves.ts';
import { isJoining } from './presence.ts';
import type { RegistrarContext } from './registrar.ts';

/** Where a replica stands with its group. The certifier's roster decides that, and the replica may not know yet. */
export interface Standing {
  readonly kind: 'member' | 'being fenced off' | 'fenced off' | 'joining' | 'outside';
  /** A few words, for a lane. */
  readonly label: string;
  /** All of it, for a card. */
  readonly text: string;
}

/** Undefined in a group whose members are fixed. */
export function standingOf(state: SystemState, replica: ActorState): Standing | undefined {
  if (!Object.hasOwn(replica.context, 'roster')) return undefined;
  const { certified, proposed } = state.actor(CERTIFIER).context as RegistrarContext;
  const { roster, settings } = replica.context as MemberContext;
  const [{ term, member }, own] = [certified[settings.slot], roster[settings.slot]];
  const away = replica.value === 'away' ? ', away' : '';
  const standing = (kind: Standing['kind'], label: string, more = ''): Standing => ({
    kind,
    label: label + away,
    text: label + away + more,
  });
  if (member && !proposed[settings.slot].member)
    return standing('being fenced off', 'being fenced off', `; its term ${term} ends with the next cut`);
  if (member && isJoining(replica) && term > own.term)
    return standing('member', `member, term ${term}`, '; its welcome is on the way');
  if (member) return standing('member', `member, term ${term}`);
  if (isJoining(replica))
    return standing('joining', `joining for term ${term + 1}`, term > 0 ? '; it was fenced off' : '');
  if (term === 0) return standing('outside', 'not a member');
  return standing('fenced off', 'fenced off', `; it has yet to hear that its term ${term} is over`);
}
