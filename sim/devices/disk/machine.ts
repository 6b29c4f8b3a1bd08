import { assertEvent, assign, enqueueActions, setup } from 'xstate';
import type { Syscall } from '../../actors/process/calls/calls.ts';
import { type ActorSpec, actor } from '../../model/actor.ts';
import { call, reply } from '../../model/effects.ts';
import { perform } from './perform.ts';
import { afterPowerLoss, type Kept, powerLossOutcomes } from './power-loss.ts';
import { closeAll, EMPTY_VOLUME, syncAll, type Volume } from './volume.ts';

export interface DiskContext {
  readonly volume: Volume;
  /** The processes that share this disk's clock and its power. */
  readonly attached: readonly string[];
  readonly lossesLeft: number;
  /** 0 once it has stalled. */
  readonly stallMs: number;
}

export type DiskEvent =
  /** `owner` tells apart the descriptors of different callers. */
  | ({ type: 'syscall'; owner?: string } & Syscall)
  | { type: 'powerLoss'; kept?: Kept }
  | { type: 'stall' }
  | { type: 'weft.attach'; owner: string }
  | { type: 'weft.launched'; owner: string; pid: number }
  | { type: 'weft.closeAll'; owner: string }
  | { type: 'weft.advance'; now: number }
  | { type: 'weft.endFaults' };

/** A file system, with the clock and the power supply of the computer that it is in. */
const diskMachine = setup({
  types: { context: {} as DiskContext, events: {} as DiskEvent, input: {} as Omit<DiskContext, 'attached'> },
  guards: {
    powerIsSafe: ({ context }) => context.lossesLeft === 0,
    mayStall: ({ context }) => context.stallMs > 0,
  },
  actions: {
    answer: enqueueActions(({ context, event, enqueue }) => {
      assertEvent(event, 'syscall');
      const [volume, answer] = perform(context.volume, event.owner ?? '', event);
      enqueue.assign({ volume });
      enqueue.emit(reply({ type: 'answer', ...answer }));
    }),
    // With no power loss to come, it makes no difference what is synced, and forgetting it merges states.
    syncAll: assign({ volume: ({ context }) => syncAll(context.volume) }),
    fallBack: enqueueActions(({ context, event, enqueue }) => {
      assertEvent(event, 'powerLoss');
      enqueue.assign({ volume: afterPowerLoss(context.volume, event.kept ?? {}), lossesLeft: context.lossesLeft - 1 });
      for (const id of context.attached) enqueue.emit(call(id, { type: 'process.powerLoss' }));
    }),
    attach: enqueueActions(({ context, event, enqueue }) => {
      assertEvent(event, 'weft.attach');
      enqueue.assign({ attached: [...context.attached, event.owner] });
      enqueue.emit(reply({ type: 'process.boot', now: context.volume.now }));
    }),
    notePid: assign(({ context: { volume }, event }) => {
      assertEvent(event, 'weft.launched');
      return { volume: { ...volume, pids: { ...volume.pids, [event.owner]: event.pid } } };
    }),
    closeAll: assign(({ context, event }) => {
      assertEvent(event, 'weft.closeAll');
      return { volume: closeAll(context.volume, event.owner) };
    }),
    advanceClock: enqueueActions(({ context, event, enqueue }) => {
      const now = event.type === 'weft.advance' ? event.now : context.volume.now + context.stallMs;
      enqueue.assign({ volume: { ...context.volume, now } });
      for (const id of context.attached) enqueue.emit(call(id, { type: 'process.clock', now }));
    }),
    endStalls: assign({ stallMs: 0 }),
    endLosses: assign({ lossesLeft: 0 }),
  },
}).createMachine({
  id: 'weft-disk',
  context: ({ input }) => ({ ...input, attached: [] }),
  initial: 'volatile',
  on: {
    'weft.attach': { actions: 'attach' },
    'weft.launched': { actions: 'notePid' },
    'weft.closeAll': { actions: 'closeAll' },
    'weft.advance': { actions: 'advanceClock' },
    'weft.endFaults': { actions: ['endLosses', 'endStalls'] },
    stall: { guard: 'mayStall', actions: ['advanceClock', 'endStalls'] },
  },
  states: {
    volatile: {
      always: { guard: 'powerIsSafe', target: 'durable' },
      on: { syscall: { actions: 'answer' }, powerLoss: { actions: 'fallBack' } },
    },
    durable: { entry: 'syncAll', on: { syscall: { actions: ['answer', 'syncAll'] } } },
  },
});

export interface DiskOptions {
  /** What it holds at first, from a program's `setup`. */
  volume?: Volume;
  /** How many times the power may fail. */
  powerLosses?: number;
  /** By how much the clock may jump, once, while no process does anything. */
  stallMs?: number;
}

export function disk({ volume = EMPTY_VOLUME, powerLosses = 0, stallMs = 0 }: DiskOptions = {}): ActorSpec {
  const options = ({ context }: { context: DiskContext }): { kept?: Kept }[] =>
    powerLossOutcomes(context.volume).map((kept) => (Object.keys(kept).length > 0 ? { kept } : {}));
  return actor(diskMachine, {
    byValue: true,
    input: { volume, lossesLeft: powerLosses, stallMs },
    choices: {
      ...(powerLosses > 0 && { powerLoss: { role: 'fault', options } }),
      ...(stallMs > 0 && { stall: { role: 'fault' } }),
    },
  });
}
