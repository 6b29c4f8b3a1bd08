import { assign, emit, setup } from 'xstate';
import { type ActorSpec, actor, type Choice, type Effect, send } from '../../../sim/index.ts';
import { CERTIFIED, type Certified, certify, type Report, type Tally, withReport } from './certification.ts';

export const CERTIFIER = 'certifier';

interface CertifierContext {
  readonly replicas: readonly string[];
  readonly certification: Certified;
  /** The last one proposed. */
  readonly epoch: number;
  readonly waitingFor: readonly string[];
  readonly tally: Tally | null;
}

const certifierMachine = setup({
  types: {
    context: {} as CertifierContext,
    input: {} as CertifierContext,
    events: {} as { type: 'propose' } | { type: 'evict' } | Report,
    emitted: {} as Effect,
  },
  guards: {
    isAwaited: ({ context }, { epoch, replica }: Report) =>
      epoch === context.epoch && context.waitingFor.includes(replica),
    allReported: ({ context }) => context.waitingFor.length === 0,
    mayEvict: ({ context }) => CERTIFIED[context.certification].evicts && context.tally !== null,
  },
  actions: {
    openEpoch: assign(({ context }) => ({ epoch: context.epoch + 1, waitingFor: context.replicas })),
    sendProposal: emit(({ context }) => send(context.replicas, { type: 'proposal', epoch: context.epoch })),
    noteReport: assign(({ context }, report: Report) => ({
      waitingFor: context.waitingFor.filter((replica) => replica !== report.replica),
      tally: withReport(context.tally, report),
    })),
    sendCertificate: emit(({ context: { replicas, epoch, tally, certification } }) =>
      send(replicas, certify(epoch, tally as Tally, CERTIFIED[certification])),
    ),
    forgetReports: assign({ waitingFor: [], tally: null }),
  },
}).createMachine({
  id: CERTIFIER,
  context: ({ input }) => input,
  initial: 'idle',
  // A report that comes twice, or too late, is dropped.
  on: { report: {} },
  states: {
    idle: { on: { propose: 'collecting' } },
    collecting: {
      tags: 'waiting',
      entry: ['openEpoch', 'sendProposal'],
      exit: ['sendCertificate', 'forgetReports'],
      always: { guard: 'allReported', target: 'idle' },
      on: {
        report: {
          guard: { type: 'isAwaited', params: ({ event }) => event },
          actions: { type: 'noteReport', params: ({ event }) => event },
        },
        evict: { guard: 'mayEvict', target: 'idle' },
      },
    },
  },
});

/** Goes under the id `CERTIFIER`. Each proposal spends the budget `cuts`, and has the given role. */
export function certifierActor(
  replicas: readonly string[],
  certification: Certified = 'barrier',
  role: Choice['role'] = 'progress',
): ActorSpec {
  return actor(certifierMachine, {
    input: { replicas, certification, epoch: 0, waitingFor: [], tally: null },
    choices: { propose: { budget: 'cuts', role }, ...(CERTIFIED[certification].evicts && { evict: {} }) },
  });
}
