import { assign, emit, setup } from 'xstate';
import { call, type Effect } from '../../sim/index.ts';
import { down, onEvent, type ReplicaEvent, replicaParts, rootOf, running } from '../kit/replica/chart.ts';
import type { JournalEntry } from '../kit/replica/moves.ts';
import type { Edit } from '../marks/document/document.ts';
import type { ReplicaContext } from '../marks/protocol/context.ts';
import { marksType } from '../marks/replica/datatype.ts';
import { DEFAULT_BYTES } from '../snapshots/directory/disk.ts';
import type { Job } from '../snapshots/process/context.ts';
import type { Decoded } from '../snapshots/rules/selectors.ts';
import type { Snapshot } from '../snapshots/rules/snapshot.ts';
import { auditBoot, auditOp } from './audit.ts';
import { restore } from './boot.ts';
import { append, type Device, type Part, partOf, payloadOf, snapshotOf, writeActor } from './device.ts';
import { deviceRules } from './rules.ts';

type Published = { type: 'published'; snapshot: Snapshot };
type Booted = { type: 'booted'; from: Decoded | null };

export type DeviceEvent = { type: 'snapshot' } | { type: 'sweep' } | { type: 'rotate' } | Published | Booted;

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

export const marks = marksType();

const { enqueuing, guards, actions } = replicaParts<WorkspaceContext, ReplicaEvent<Edit> | DeviceEvent, Edit>(marks);
const up = running(marks);

/** The kit's replica, with a journal, snapshots and a boot. */
export const workspaceReplica = setup({
  types: {} as {
    context: WorkspaceContext;
    input: WorkspaceContext;
    events: ReplicaEvent<Edit> | DeviceEvent;
    emitted: Effect;
  },
  guards,
  actions: {
    ...actions,
    journal: enqueuing(({ context, enqueue }, entry: JournalEntry<Edit>) => {
      if ('op' in entry) for (const finding of auditOp(context, entry.op)) enqueue.emit(finding);
      if (deviceRules(context.device.flaws).logs(entry)) enqueue.assign({ device: append(context.device, entry) });
    }),
    startWriter: enqueuing(({ context, enqueue }) => {
      const { durable, device } = context;
      const writes = device.writes + 1;
      const write = { body: snapshotOf(durable, device.cutoff), bytes: DEFAULT_BYTES, unique: String(writes) };
      enqueue.assign({ device: { ...device, writes } });
      enqueue.emit(start(context, 'writer', { actor: actorOf(context), write }));
    }),
    trimJournal: assign(({ context: { device } }, event: Published) => {
      const journal = deviceRules(device.flaws).journalBehind(device.journal, payloadOf(event.snapshot));
      return { device: { ...device, journal } };
    }),
    startSweeper: emit(({ context }) => start(context, 'sweeper', { actor: null })),
    startBoot: emit(({ context }) => start(context, 'boot', { actor: actorOf(context) })),
    kill: emit(({ context }, part: Part) => call(partOf(context.settings.slot, part), { type: 'kill' })),
    rotateActor: assign({ device: ({ context: { device } }) => ({ ...device, generation: device.generation + 1 }) }),
    restore: enqueuing(({ context, enqueue }, event: Booted) => {
      const snapshot = event.from && payloadOf(event.from.reading);
      const durable = restore(context.settings, context.device, snapshot);
      enqueue.assign({ durable });
      for (const finding of auditBoot(context, snapshot, durable)) enqueue.emit(finding);
    }),
  },
}).createMachine({
  ...rootOf(marks),
  context: ({ input }) => input,
  initial: 'running',
  states: {
    running: {
      ...up,
      on: {
        ...up.on,
        snapshot: { actions: 'startWriter' },
        published: { actions: onEvent('trimJournal') },
        sweep: { actions: 'startSweeper' },
        // The writer is a thread of the replica. The sweeper is another process, and goes on.
        crash: { target: 'crashed', actions: { type: 'kill', params: 'writer' } },
      },
    },
    crashed: {
      ...down.crashed,
      on: { rotate: { actions: 'rotateActor' }, restart: 'booting' },
    },
    booting: {
      tags: ['offline', 'waiting'],
      entry: 'startBoot',
      on: {
        booted: { target: 'running', actions: onEvent('restore') },
        crash: { target: 'crashed', actions: { type: 'kill', params: 'boot' } },
      },
    },
  },
});
