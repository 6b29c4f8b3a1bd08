// The barrier's certifier, for a system in which it may crash. It writes to disk twice an epoch: the epoch before it
// proposes it, and the certificate before it sends it to anyone. Reports stay in memory. After a crash it sends the
// certificate again if it has one, and otherwise asks every replica for a new report.
import { assign, emit, enqueueActions, setup } from 'xstate';
import { type ActorSpec, actor, type Choice, type Effect, send, signal } from '../../../sim/index.ts';
import { CERTIFIED, type Certificate, certify, type Report, type Tally, withReport } from './certification.ts';

interface RecoveryContext {
  readonly replicas: readonly string[];
  /** The last one proposed, and whether a replica may still lack its certificate. */
  readonly epoch: number;
  readonly isOpen: boolean;
  /** How often this epoch has been proposed again. */
  readonly retry: number;
  readonly certificate: Certificate | null;
  readonly waitingFor: readonly string[];
  readonly tally: Tally | null;
  /** Those to whom the certificate is yet to be sent. */
  readonly unsent: readonly string[];
}

const retried = ({ retry }: RecoveryContext): { retry?: number } => (retry > 0 ? { retry } : {});

const recoveringMachine = setup({
  types: {} as {
    context: RecoveryContext;
    input: RecoveryContext;
    events: { type: 'propose' } | { type: 'send' } | Report;
    emitted: Effect;
  },
  guards: {
    hasCertificate: ({ context }) => context.certificate !== null,
    hasOpenEpoch: ({ context }) => context.isOpen,
    // A report from before the crash is as good as a new one: the barrier needs only one from each replica.
    isAwaited: ({ context }, { epoch, replica }: Report) =>
      epoch === context.epoch && context.waitingFor.includes(replica),
    allReported: ({ context }) => context.waitingFor.length === 0,
    allSent: ({ context }) => context.unsent.length === 0,
  },
  actions: {
    writeEpoch: assign(({ context }) => ({ epoch: context.epoch + 1, isOpen: true })),
    countRetry: assign(({ context }) => ({ retry: context.retry + 1 })),
    sendProposal: emit(({ context }) =>
      send(context.waitingFor, { type: 'proposal', epoch: context.epoch, ...retried(context) }),
    ),
    noteReport: assign(({ context }, report: Report) => ({
      waitingFor: context.waitingFor.filter((replica) => replica !== report.replica),
      tally: withReport(context.tally, report),
    })),
    writeCertificate: enqueueActions(({ context, enqueue }) => {
      const certificate = { ...certify(context.epoch, context.tally as Tally, CERTIFIED.barrier), ...retried(context) };
      enqueue.assign({ certificate, tally: null, waitingFor: context.replicas });
      if (context.retry > 0) enqueue.emit(signal('certified-on-retry'));
    }),
    sendToNext: enqueueActions(({ context: { certificate, unsent }, enqueue }) => {
      enqueue.emit(send(unsent[0], certificate as Certificate));
      enqueue.assign({ unsent: unsent.slice(1) });
    }),
    noteResumption: emit(signal('sending-resumed')),
    closeEpoch: assign(({ context }) => ({ isOpen: false, retry: 0, certificate: null, unsent: context.replicas })),
  },
}).createMachine({
  id: 'recovering-certifier',
  context: ({ input }) => input,
  initial: 'starting',
  // A report that comes twice, or too late, is dropped.
  on: { report: {} },
  states: {
    starting: {
      always: [
        { guard: 'hasCertificate', target: 'sending', actions: 'noteResumption' },
        { guard: 'hasOpenEpoch', target: 'collecting', actions: 'countRetry' },
        { target: 'idle' },
      ],
    },
    idle: { on: { propose: { target: 'collecting', actions: 'writeEpoch' } } },
    collecting: {
      tags: 'waiting',
      entry: 'sendProposal',
      always: { guard: 'allReported', target: 'sending', actions: 'writeCertificate' },
      on: {
        report: {
          guard: { type: 'isAwaited', params: ({ event }) => event },
          actions: { type: 'noteReport', params: ({ event }) => event },
        },
      },
    },
    // One replica a step, so that a crash can come between two.
    sending: {
      always: { guard: 'allSent', target: 'idle', actions: 'closeEpoch' },
      on: { send: { actions: 'sendToNext' } },
    },
  },
});

interface RecoveryRules {
  readonly machine: typeof recoveringMachine;
  /** What is on disk. */
  readonly keeps: readonly (keyof RecoveryContext)[];
}

const SOUND: RecoveryRules = { machine: recoveringMachine, keeps: ['epoch', 'isOpen', 'retry', 'certificate'] };

const FLAWS = {
  'forget-epoch': () => ({ keeps: [] }),
  'forget-certificate': ({ keeps }) => ({ keeps: keeps.filter((field) => field !== 'certificate') }),
  // It remembers who has reported, but not what.
  'keep-reporters': ({ keeps }) => ({ keeps: [...keeps, 'waitingFor'] }),
  // It proposes again, but a replica that has reported takes that for a duplicate.
  'no-retry': ({ machine }) => ({ machine: machine.provide({ actions: { countRetry: assign({}) } }) }),
} satisfies Record<string, (sound: RecoveryRules) => Partial<RecoveryRules>>;

export const RECOVERY_FLAWS = Object.keys(FLAWS) as (keyof typeof FLAWS)[];

/** Goes under the id `CERTIFIER`. Each proposal spends the budget `cuts`, and each crash `certifierCrashes`. */
export function recoveringCertifier(
  replicas: readonly string[],
  flaws: readonly string[],
  role: Choice['role'] = 'progress',
): ActorSpec {
  const rules = { ...SOUND };
  for (const flaw of RECOVERY_FLAWS) if (flaws.includes(flaw)) Object.assign(rules, FLAWS[flaw](rules));
  const noEpoch = { epoch: 0, isOpen: false, retry: 0, certificate: null, tally: null };
  return actor(rules.machine, {
    input: { replicas, ...noEpoch, waitingFor: replicas, unsent: replicas },
    choices: { propose: { budget: 'cuts', role }, send: {} },
    // The network sends a lost message again, so losing the inbox would only delay it.
    crash: { keeps: rules.keeps, budget: 'certifierCrashes', inbox: 'kept' },
  });
}
