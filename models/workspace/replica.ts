import { type AnyStateMachine, assertEvent, assign, emit, enqueueActions, setup } from 'xstate';
import { call, type Effect, loseInbox } from '../../sim/index.ts';
import type { ReplicaContext } from '../marks/protocol/context.ts';
import { type JournalEntry, type ReplicaEvent, replicaMachine, running } from '../marks/replica/machine.ts';
import { DEFAULT_BYTES } from '../snapshots/directory/disk.ts';
import type { Job } from '../snapshots/process/context.ts';
import type { Decoded } from '../snapshots/rules/selectors.ts';
import type { Snapshot } from '../snapshots/rules/snapshot.ts';
import { auditBoot, auditOp } from './audit.ts';
import { restore } from './boot.ts';
import { append, type Device, type Part, partOf, payloadOf, snapshotOf, writeActor } from './device.ts';
import { deviceRules } from './rules.ts';

export type DeviceEvent =
  | { type: 'snapshot' }
  | { type: 'sweep' }
  | { type: 'rotate' }
  | { type: 'append'; entry: JournalEntry }
  | { type: 'published'; snapshot: Snapshot }
  | { type: 'booted'; from: Decoded | null };

/** While the replica is down, `durable` is a ghost: a boot overwrites it, and only properties compare the two. */
export interface WorkspaceContext extends ReplicaContext {
  readonly device: Device;
}

/** The job's log is empty, which lets every snapshot past the adoption guard: concurrent marks ops commute. */
function start({ settings }: WorkspaceContext, part: Part, job: Omit<Job, 'log'>): Effect {
  return call(partOf(settings.slot, part), { type: 'start', job: { ...job, log: [] } });
}

function actorOf({ settings, device }: WorkspaceContext): string {
  return writeActor(settings.slot, device.generation);
}

// The chart and its guards and actions are those of `marks`, whose types know nothing of the wider context here.
const marks: AnyStateMachine['implementations'] = replicaMachine.implementations;
const marksRunning: { on: object } = running;

export const workspaceReplica = setup({
  types: {} as {
    context: WorkspaceContext;
    input: WorkspaceContext;
    events: ReplicaEvent | DeviceEvent;
    emitted: Effect;
  },
  guards: marks.guards as object,
  actions: {
    ...(marks.actions as object),
    journal: enqueueActions(({ context, enqueue }, entry: JournalEntry) => {
      if ('op' in entry) for (const finding of auditOp(context, entry.op)) enqueue.emit(finding);
      // Raised, because the action that logs an entry goes on to assign the whole context.
      if (deviceRules(context.device.flaws).logs(entry)) enqueue.raise({ type: 'append', entry });
    }),
    append: assign(({ context, event }) => {
      assertEvent(event, 'append');
      return { device: append(context.device, event.entry) };
    }),
    startWriter: enqueueActions(({ context, enqueue }) => {
      const { durable, device } = context;
      const writes = device.writes + 1;
      const write = { body: snapshotOf(durable, device.cutoff), bytes: DEFAULT_BYTES, unique: String(writes) };
      enqueue.assign({ device: { ...device, writes } });
      enqueue.emit(start(context, 'writer', { actor: actorOf(context), write }));
    }),
    trimJournal: assign(({ context: { device }, event }) => {
      assertEvent(event, 'published');
      const journal = deviceRules(device.flaws).journalBehind(device.journal, payloadOf(event.snapshot));
      return { device: { ...device, journal } };
    }),
    startSweeper: emit(({ context }) => start(context, 'sweeper', { actor: null })),
    startBoot: emit(({ context }) => start(context, 'boot', { actor: actorOf(context) })),
    kill: emit(({ context }, part: Part) => call(partOf(context.settings.slot, part), { type: 'kill' })),
    loseInbox: emit(loseInbox()),
    rotateActor: assign({ device: ({ context: { device } }) => ({ ...device, generation: device.generation + 1 }) }),
    restore: enqueueActions(({ context, event, enqueue }) => {
      assertEvent(event, 'booted');
      const snapshot = event.from && payloadOf(event.from.reading);
      const durable = restore(context.settings, context.device, snapshot);
      enqueue.assign({ durable });
      for (const finding of auditBoot(context, snapshot, durable)) enqueue.emit(finding);
    }),
  },
}).createMachine({
  id: replicaMachine.id,
  context: ({ input }) => input,
  initial: 'running',
  states: {
    running: {
      ...marksRunning,
      on: {
        ...marksRunning.on,
        append: { actions: 'append' },
        snapshot: { actions: 'startWriter' },
        published: { actions: 'trimJournal' },
        sweep: { actions: 'startSweeper' },
        // The writer is a thread of the replica. The sweeper is another process, and goes on.
        crash: { target: 'crashed', actions: { type: 'kill', params: 'writer' } },
      },
    },
    crashed: {
      tags: 'offline',
      entry: 'loseInbox',
      on: { rotate: { actions: 'rotateActor' }, restart: 'booting' },
    },
    booting: {
      tags: ['offline', 'waiting'],
      entry: 'startBoot',
      on: {
        booted: { target: 'running', actions: 'restore' },
        crash: { target: 'crashed', actions: { type: 'kill', params: 'boot' } },
      },
    },
  },
});
