import { type Effect, signal } from '../../../sim/index.ts';
import { listText } from '../common/words.ts';
import type { Op } from '../protocol/messages.ts';
import { dotName, replicaName } from '../protocol/vector.ts';
import type { ReplicaContext, Replicated } from '../replica/datatype.ts';
import { onCertificate, onProposal, type ReplicaChange } from '../replica/moves.ts';
import type { Roster, RosterCertificate, RosterProposal, Welcome } from './messages.ts';
import { membershipRules } from './rules.ts';

export interface MemberContext extends ReplicaContext {
  readonly roster: Roster;
  /** While it is away, the ops that it has made since it left. */
  readonly unsent: readonly Op[] | null;
  /** The edits that its last dismissal gave back to its user. */
  readonly handedBack: readonly Op[];
}

export function onRosterProposal(type: Replicated, context: MemberContext, proposal: RosterProposal): ReplicaChange {
  const { durable, settings, ghost } = context;
  return onProposal(type, context, proposal, {
    ...(proposal.changes && { ops: membershipRules(settings).toReport(durable, settings.slot) }),
    ...(proposal.sponsor === settings.slot && { snapshot: { durable, ghost } }),
  });
}

export function onRosterCertificate(
  type: Replicated,
  context: MemberContext,
  certificate: RosterCertificate,
): ReplicaChange {
  const move = onCertificate(type, context, certificate);
  const isShort = certificate.roster.some(({ term, member }) => term > 0 && !member);
  return move.collected && isShort
    ? { ...move, effects: [...(move.effects ?? []), signal('collected-while-away')] }
    : move;
}

/** As a replica gives up its old state, each of its edits must be either in the new one or back with its user. */
function auditEdits({ settings: { slot }, durable, handedBack }: MemberContext, kept: number): Effect[] {
  const seqs = Array.from({ length: durable.vector[slot] }, (_, index) => index + 1);
  const isBack = (seq: number): boolean => handedBack.some((op) => op.seq === seq);
  const finding = (wrong: readonly number[], what: string): Effect[] => {
    const names = listText(wrong.map((seq) => dotName({ author: slot, seq })));
    return wrong.length > 0 ? [signal('edit-lost', `${replicaName(slot)} rejoins, and ${what}: ${names}.`)] : [];
  };
  return [
    ...finding(
      seqs.filter((seq) => seq > kept && !isBack(seq)),
      'an edit is neither in the snapshot nor handed back',
    ),
    ...finding(
      seqs.filter((seq) => seq <= kept && isBack(seq)),
      'an edit that was handed back is in the snapshot too',
    ),
  ];
}

export function onWelcome({ subject, twin }: Replicated, context: MemberContext, welcome: Welcome): ReplicaChange {
  const { settings } = context;
  const { durable, ghost } = welcome.snapshot;
  const { term } = welcome.roster[settings.slot];
  const epochs = { epoch: durable.epoch, reported: welcome.epoch };
  const effects = [
    signal(context.roster[settings.slot].term > 0 ? 'replica-rejoined' : 'replica-joined'),
    ...auditEdits(context, durable.vector[settings.slot]),
  ];
  if (!membershipRules(settings).takesSnapshot) {
    return { durable: { ...context.durable, ...epochs }, ghost: context.ghost, effects };
  }
  return {
    durable: { ...durable, ...epochs, base: subject.join?.(context, durable, term) ?? durable.base },
    ghost: twin.join?.(context, ghost, term) ?? ghost,
    effects,
  };
}
