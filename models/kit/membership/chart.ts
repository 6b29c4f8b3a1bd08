import { type AnyStateMachine, assign, type EventObject, emit, setup } from 'xstate';
import { type ActorState, call, type Effect, send, signal } from '../../../sim/index.ts';
import { CERTIFIER } from '../protocol/certifier.ts';
import type { Op } from '../protocol/messages.ts';
import { replicaName } from '../protocol/vector.ts';
import { down, editing, onEvent, type ReplicaEvent, replicaParts, rootOf, running } from '../replica/chart.ts';
import type { Replicated } from '../replica/datatype.ts';
import { accepts } from '../replica/delivery.ts';
import {
  type Dismissal,
  membersOf,
  type RosterCertificate,
  type RosterProposal,
  type TermedOp,
  type ToMember,
  type Welcome,
} from './messages.ts';
import { type MemberContext, onRosterCertificate, onRosterProposal, onWelcome } from './moves.ts';
import { membershipRules } from './rules.ts';

type MemberEvent =
  | Exclude<ReplicaEvent, { type: ToMember['type'] }>
  | ToMember
  | { type: 'leave' }
  | { type: 'return' }
  | { type: 'join' };

const ownTerm = ({ roster, settings }: MemberContext): number => roster[settings.slot].term;

export function isFenced({ roster, settings }: MemberContext, { op, term }: TermedOp): boolean {
  const { isSeated, isOfTerm } = membershipRules(settings);
  return term !== undefined && !(isSeated(roster[op.author]) && isOfTerm(roster[op.author], term));
}

function toMembers(context: MemberContext, op: Op): Effect {
  const peers = membersOf(context.roster).filter((slot) => slot !== context.settings.slot);
  return send(peers.map(replicaName), { type: 'op', op, term: ownTerm(context) });
}

/** The replica's delivery rules, with epochs that may be skipped. */
export function memberAccepts(type: Replicated, replica: ActorState<MemberContext>, event: EventObject): boolean {
  if (replica.matches('joining')) return event.type === 'welcome';
  if (replica.hasTag('offline')) return false;
  const { durable, settings } = replica.context;
  const message = event as ToMember;
  if (message.type === 'proposal') return membershipRules(settings).mayReport(durable, message);
  if (message.type === 'certificate') return message.follows <= durable.epoch;
  return (message.type === 'op' && isFenced(replica.context, message)) || accepts(type, replica, message);
}

/** The replica of a group whose members come and go. */
export function memberChart(type: Replicated): AnyStateMachine {
  const { enqueuing, action, guards, actions } = replicaParts<MemberContext, MemberEvent>(type);
  const up = running(type);
  const { tracking: _needsNoCertifier, ...phases } = up.states;
  return setup({
    types: {} as { context: MemberContext; input: MemberContext; events: MemberEvent; emitted: Effect },
    guards: {
      ...guards,
      isNextCertificate: ({ context }, { follows }: RosterCertificate) => follows === context.durable.epoch,
      isMember: ({ context }) => context.roster[context.settings.slot].member,
      isFenced: ({ context }, message: TermedOp) => isFenced(context, message),
      endsThisTerm: ({ context }, { term }: Dismissal) => term === ownTerm(context),
      opensNextTerm: ({ context }, { roster }: Welcome) => roster[context.settings.slot].term > ownTerm(context),
    },
    actions: {
      ...actions,
      broadcast: enqueuing(({ context, enqueue }, op: Op) => {
        if (context.unsent) enqueue.assign({ unsent: [...context.unsent, op] });
        else enqueue.emit(toMembers(context, op));
      }),
      report: action((context, proposal: RosterProposal) => onRosterProposal(type, context, proposal)),
      compact: action((context, certificate: RosterCertificate) => onRosterCertificate(type, context, certificate)),
      loadSnapshot: action((context, welcome: Welcome) => onWelcome(type, context, welcome)),
      adoptRoster: assign(({ context }, message: RosterProposal | RosterCertificate | Welcome) => {
        const when = membershipRules(context.settings).adoptsOnReport ? 'proposal' : 'certificate';
        return message.type === when || message.type === 'welcome' ? { roster: message.roster } : {};
      }),
      catchUp: enqueuing(({ context: { durable, settings }, enqueue }, certificate: RosterCertificate) => {
        const missing = certificate.changes ? membershipRules(settings).toCatchUp(durable, certificate) : [];
        for (const op of missing) enqueue({ type: 'receive', params: { type: 'op', op } });
      }),
      // In a real system, a timeout tells the certifier.
      beMissed: emit(({ context }) => call(CERTIFIER, { type: 'suspect', slot: context.settings.slot })),
      holdOps: assign({ unsent: [] }),
      sendHeldOps: enqueuing(({ context, enqueue }) => {
        for (const op of context.unsent ?? []) enqueue.emit(toMembers(context, op));
        enqueue.assign({ unsent: null });
      }),
      handBack: enqueuing(({ context: { durable, settings }, enqueue }, { kept }: Dismissal) => {
        const handedBack = membershipRules(settings).toHandBack(durable, settings.slot, kept);
        enqueue.assign({ handedBack });
        if (handedBack.length > 0) enqueue.emit(signal('edit-handed-back', handedBack.length));
      }),
      apply: emit(({ context }) =>
        send(CERTIFIER, { type: 'application', slot: context.settings.slot, term: ownTerm(context) + 1 }),
      ),
    },
  }).createMachine({
    ...rootOf(type),
    context: ({ input }) => input,
    initial: 'outside',
    states: {
      outside: {
        tags: 'offline',
        always: { guard: 'isMember', target: 'running' },
        on: { join: 'joining' },
      },
      joining: {
        tags: 'waiting',
        entry: 'apply',
        on: {
          welcome: [
            {
              guard: onEvent('opensNextTerm'),
              actions: [onEvent('loadSnapshot'), onEvent('adoptRoster')],
              target: 'running',
            },
            {},
          ],
        },
      },
      running: {
        ...up,
        states: { ...phases, resuming: { always: phases.resuming.always.slice(1) } },
        on: {
          ...up.on,
          op: [{ guard: onEvent('isFenced') }, ...up.on.op],
          proposal: [{ ...up.on.proposal[0], actions: [onEvent('report'), onEvent('adoptRoster')] }, {}],
          certificate: [
            { ...up.on.certificate[0], actions: [onEvent('catchUp'), onEvent('compact'), onEvent('adoptRoster')] },
            {},
          ],
          dismissal: [{ guard: onEvent('endsThisTerm'), actions: onEvent('handBack'), target: 'joining' }, {}],
          welcome: {},
          leave: 'away',
        },
      },
      away: {
        tags: 'offline',
        entry: ['holdOps', 'beMissed'],
        exit: 'sendHeldOps',
        on: { ...editing(type), return: 'running' },
      },
      crashed: down.crashed,
    },
  });
}
