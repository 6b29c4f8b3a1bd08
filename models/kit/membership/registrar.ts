import { assign, emit, enqueueActions, setup } from 'xstate';
import { type ActorSpec, actor, type Effect, send } from '../../../sim/index.ts';
import { CERTIFIED, certify, type Tally, withReport } from '../protocol/certification.ts';
import { including, replicaName } from '../protocol/vector.ts';
import { type Application, membersOf, type Roster, type RosterReport, type Snapshot } from './messages.ts';
import { membershipRules } from './rules.ts';

export interface RegistrarContext {
  readonly flaws: readonly string[];
  /** The last one proposed. */
  readonly epoch: number;
  /** The last one certified, and its roster. */
  readonly follows: number;
  readonly certified: Roster;
  /** The roster of the epoch under way. */
  readonly proposed: Roster;
  readonly waitingFor: readonly string[];
  readonly tally: Tally | null;
  readonly snapshot: Snapshot | null;
  /** Members that have been quiet for too long. One may be back already: a timeout cannot tell. */
  readonly suspects: readonly string[];
  readonly applicants: readonly number[];
}

type Suspicion = { type: 'suspect'; slot: number };

const fenced = ({ certified, proposed }: RegistrarContext): number[] =>
  membersOf(certified).filter((slot) => !proposed[slot].member);

const admitted = ({ certified, proposed }: RegistrarContext): number[] =>
  membersOf(proposed).filter((slot) => !certified[slot].member);

const reporters = ({ certified, proposed }: RegistrarContext): number[] =>
  membersOf(proposed).filter((slot) => certified[slot].member);

function roundOf(context: RegistrarContext) {
  const changes = fenced(context).length + admitted(context).length > 0;
  return { follows: context.follows, roster: context.proposed, changes };
}

/** The barrier's certifier, for a group whose members come and go. */
export const registrarMachine = setup({
  types: {} as {
    context: RegistrarContext;
    input: RegistrarContext;
    events: { type: 'propose' } | { type: 'fence' } | Suspicion | Application | RosterReport;
    emitted: Effect;
  },
  guards: {
    isAwaited: ({ context }, { epoch, replica }: RosterReport) =>
      epoch === context.epoch && context.waitingFor.includes(replica),
    allReported: ({ context }) => context.waitingFor.length === 0,
    // Someone must have reported, or no member would be left.
    awaitsOnlySuspects: ({ context }) =>
      membershipRules(context).fences &&
      context.tally !== null &&
      context.waitingFor.every((replica) => context.suspects.includes(replica)),
    isMember: ({ context }, { slot }: Suspicion) => context.proposed[slot].member,
    isNewApplication: ({ context: { proposed, applicants } }, { slot, term }: Application) =>
      term === proposed[slot].term + 1 && !applicants.includes(slot),
    hasApplicants: ({ context }) => context.applicants.length > 0,
  },
  actions: {
    noteSuspect: assign(({ context }, { slot }: Suspicion) => ({
      suspects: [...new Set([...context.suspects, replicaName(slot)])].sort(),
    })),
    noteApplicant: assign(({ context }, { slot }: Application) => ({
      applicants: [...context.applicants, slot].sort(),
    })),
    admitApplicants: assign(({ context: { proposed, applicants } }) => ({
      proposed: proposed.map((seat, slot) =>
        applicants.includes(slot) ? { term: seat.term + 1, member: true } : seat,
      ),
      applicants: [],
    })),
    fenceAwaited: assign(({ context: { proposed, waitingFor, suspects } }) => ({
      proposed: proposed.map((seat, slot) =>
        waitingFor.includes(replicaName(slot)) ? { ...seat, member: false } : seat,
      ),
      suspects: suspects.filter((replica) => !waitingFor.includes(replica)),
    })),
    openEpoch: assign(({ context }) => ({
      epoch: context.epoch + 1,
      waitingFor: reporters(context).map(replicaName),
      tally: null,
      snapshot: null,
    })),
    sendProposal: emit(({ context }) => {
      const sponsor = admitted(context).length > 0 ? reporters(context)[0] : null;
      return send(context.waitingFor, { type: 'proposal', epoch: context.epoch, ...roundOf(context), sponsor });
    }),
    noteReport: assign(({ context }, report: RosterReport) => ({
      waitingFor: context.waitingFor.filter((replica) => replica !== report.replica),
      tally: withReport(context.tally, report),
      snapshot: report.snapshot ?? context.snapshot,
    })),
    sendCertificate: enqueueActions(({ context, enqueue }) => {
      const { epoch, proposed: roster, snapshot } = context;
      const certificate = certify(epoch, context.tally as Tally, CERTIFIED.barrier);
      enqueue.emit(send(membersOf(roster).map(replicaName), { ...certificate, ...roundOf(context) }));
      // The fence stands at the last op of the absent replica that any member had when it reported.
      const fence = certificate.declared.reduce(including, certificate.cut);
      for (const slot of fenced(context)) {
        enqueue.emit(send(replicaName(slot), { type: 'dismissal', term: roster[slot].term, kept: fence[slot] }));
      }
      if (snapshot)
        enqueue.emit(send(admitted(context).map(replicaName), { type: 'welcome', epoch, roster, snapshot }));
    }),
    closeEpoch: assign(({ context }) => ({
      follows: context.epoch,
      certified: context.proposed,
      tally: null,
      snapshot: null,
    })),
  },
}).createMachine({
  id: 'registrar',
  context: ({ input }) => input,
  initial: 'idle',
  // What comes twice, or too late, is dropped.
  on: {
    report: {},
    suspect: [
      {
        guard: { type: 'isMember', params: ({ event }) => event },
        actions: { type: 'noteSuspect', params: ({ event }) => event },
      },
      {},
    ],
    application: [
      {
        guard: { type: 'isNewApplication', params: ({ event }) => event },
        actions: { type: 'noteApplicant', params: ({ event }) => event },
      },
      {},
    ],
  },
  states: {
    idle: {
      always: { guard: 'hasApplicants', target: 'collecting', actions: 'admitApplicants' },
      on: { propose: 'collecting' },
    },
    collecting: {
      tags: 'waiting',
      entry: ['openEpoch', 'sendProposal'],
      always: { guard: 'allReported', target: 'idle', actions: ['sendCertificate', 'closeEpoch'] },
      on: {
        report: {
          guard: { type: 'isAwaited', params: ({ event }) => event },
          actions: { type: 'noteReport', params: ({ event }) => event },
        },
        // The reports so far are void: their authors have gone on taking the suspect's ops.
        fence: { guard: 'awaitsOnlySuspects', target: 'collecting', reenter: true, actions: 'fenceAwaited' },
      },
    },
  },
});

/** Goes under the id `CERTIFIER`. An epoch that only changes the roster spends no budget. */
export function registrarActor(roster: Roster, flaws: readonly string[]): ActorSpec {
  const nothing = { waitingFor: [], tally: null, snapshot: null, suspects: [], applicants: [] };
  return actor(registrarMachine, {
    input: { flaws, epoch: 0, follows: 0, certified: roster, proposed: roster, ...nothing },
    choices: { propose: { budget: 'cuts' }, fence: {} },
  });
}
