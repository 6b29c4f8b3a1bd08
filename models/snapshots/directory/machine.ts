// The directory that the processes share. It is not the disk that programs run on: its files are symbolic, and its stamps
// and faults are parameters of the design.
import { assertEvent, assign, emit, enqueueActions, setup } from 'xstate';
import { call, type Effect, reply } from '../../../sim/index.ts';
import type { Naming } from '../rules/names.ts';
import { SCRATCH_TTL } from '../rules/rules.ts';
import { HOUR } from '../rules/snapshot.ts';
import { type DeletedFile, type FileCall, perform, type Result, release } from './calls.ts';
import { abandonedScratch, corrupt, type Disk, losePower } from './disk.ts';
import { auditCall, auditCutoffs, deletedAfter, withDeleted } from './ghost.ts';

export type SystemCall = FileCall | { type: 'lock'; by: string } | { type: 'unlock'; by: string };

export type DirectoryEvent =
  | SystemCall
  | { type: 'fail'; by: string; attempt: FileCall }
  | { type: 'exit'; by: string }
  | { type: 'tick' }
  | { type: 'day' }
  | { type: 'clock-jump'; hours: number }
  | { type: 'corrupt'; file: string }
  | { type: 'power-loss'; names: 'lost' | 'kept' };

export interface DirectoryInput {
  readonly disk: Disk;
  readonly exists: boolean;
  /** Only the properties use it, to tell whose a file is. */
  readonly naming: Naming;
  /** The processes that a power loss ends. */
  readonly processes: readonly string[];
  /** Remembering what was deleted adds states, so it is on only where a property can use it. */
  readonly remembersDeleted: boolean;
}

export interface DirectoryContext {
  readonly disk: Disk;
  readonly existedAtStart: boolean;
  readonly processes: readonly string[];
  readonly lockHolder: string | null;
  readonly ghost: { readonly naming: Naming; readonly deleted: readonly DeletedFile[] | null };
}

const returned = (result: Result): Effect => reply({ type: 'returned', result });

export const directory = setup({
  types: {} as { context: DirectoryContext; events: DirectoryEvent; input: DirectoryInput; emitted: Effect },
  guards: {
    existedAtStart: ({ context }) => context.existedAtStart,
    byLockHolder: ({ context, event }) => 'by' in event && event.by === context.lockHolder,
    // No write lasts a day. And a day that ages no abandoned scratch file would only add states without end.
    aDayMatters: ({ context: { disk } }) =>
      disk.handles.length === 0 && abandonedScratch(disk).some(({ stamp }) => disk.now - stamp.mtime < SCRATCH_TTL),
  },
  actions: {
    perform: enqueueActions(({ context, event, enqueue }) => {
      assertEvent(event, ['create', 'write', 'fsync', 'rename', 'list', 'stat', 'read', 'unlink']);
      const performed = perform(context.disk, event);
      const { naming, deleted } = context.ghost;
      const ghost = { naming, deleted: deleted && deletedAfter(deleted, event, performed) };
      enqueue.assign({ disk: performed.disk, ghost });
      for (const finding of auditCall(context.disk, event, performed.disk, naming)) enqueue.emit(finding);
      enqueue.emit(returned(withDeleted(performed.result, event, deleted ?? [])));
    }),
    succeed: emit(returned({})),
    refuse: emit((_, error: Result['error']) => returned({ error })),
    releaseHandle: assign(({ context, event }) => ('by' in event ? { disk: release(context.disk, event.by) } : {})),
    takeLock: assign({ lockHolder: ({ event }) => ('by' in event ? event.by : null) }),
    freeLock: assign({ lockHolder: null }),
    advanceClock: assign(({ context: { disk }, event }) => ({
      disk: { ...disk, now: disk.now + (event.type === 'clock-jump' ? event.hours * HOUR : 1) },
    })),
    passADay: assign(({ context: { disk } }) => ({
      disk: { ...disk, now: disk.now + 24 * HOUR, days: disk.days + 1 },
    })),
    corruptFile: assign(({ context, event }) => {
      assertEvent(event, 'corrupt');
      return { disk: corrupt(context.disk, event.file) };
    }),
    loseUnsynced: enqueueActions(({ context, event, enqueue }) => {
      assertEvent(event, 'power-loss');
      const disk = losePower(context.disk, event.names);
      const { naming, deleted } = context.ghost;
      enqueue.assign({ disk, ghost: { naming, deleted: deleted && event.names === 'lost' ? [] : deleted } });
      for (const finding of auditCutoffs(context.disk, disk, naming)) enqueue.emit(finding);
    }),
    endProcesses: enqueueActions(({ context, enqueue }) => {
      for (const id of context.processes) enqueue.emit(call(id, { type: 'power-off' }));
    }),
  },
}).createMachine({
  id: 'directory',
  context: ({ input }) => ({
    disk: input.disk,
    existedAtStart: input.exists,
    processes: input.processes,
    lockHolder: null,
    ghost: { naming: input.naming, deleted: input.remembersDeleted ? [] : null },
  }),
  type: 'parallel',
  states: {
    folder: {
      initial: 'absent',
      states: {
        absent: {
          always: { guard: 'existedAtStart', target: 'present' },
          on: {
            list: { actions: { type: 'refuse', params: 'ENOENT' } },
            create: { target: 'present', actions: 'perform' },
          },
        },
        present: {
          on: {
            list: { actions: 'perform' },
            create: { actions: 'perform' },
            corrupt: { actions: 'corruptFile' },
          },
        },
      },
      on: {
        write: { actions: 'perform' },
        fsync: { actions: 'perform' },
        rename: { actions: 'perform' },
        stat: { actions: 'perform' },
        read: { actions: 'perform' },
        unlink: { actions: 'perform' },
        // A writer gives up at its first error, so its handle goes too.
        fail: { actions: ['releaseHandle', { type: 'refuse', params: 'EIO' }] },
        exit: { actions: 'releaseHandle' },
        'power-loss': { actions: ['loseUnsynced', 'endProcesses'] },
      },
    },
    lock: {
      initial: 'free',
      states: {
        free: { on: { lock: { target: 'held', actions: ['takeLock', 'succeed'] } } },
        held: {
          exit: 'freeLock',
          on: {
            unlock: { guard: 'byLockHolder', target: 'free', actions: 'succeed' },
            exit: { guard: 'byLockHolder', target: 'free' },
            'power-loss': 'free',
          },
        },
      },
    },
    clock: {
      on: {
        tick: { actions: 'advanceClock' },
        day: { guard: 'aDayMatters', actions: 'passADay' },
        'clock-jump': { actions: 'advanceClock' },
      },
    },
  },
});
